// faces_bench MODELS FOLDER...
// Prints each face as a CSV row: photo (from 1, running on through the folders), left, top, width, height, score, then
// quality and embedding for the sure faces. The CPU time of each step goes to stderr. bench/faces.py scores the rows.

#include <ctime>
#include <format>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "egotrack/media/photo_source.h"
#include "egotrack/media/photo_stream.h"
#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"
#include "egotrack/models/model_store.h"

namespace egotrack {
namespace {

struct Step {
  const char* name;
  std::clock_t ticks = 0;
  int calls = 0;

  auto operator()(const auto& work) {
    const std::clock_t start = std::clock();
    auto result = work();
    ticks += std::clock() - start;
    ++calls;
    return result;
  }
};

void print(int photo, const Detection& face) {
  const Box& box = face.box;
  std::cout << photo << ',' << box.left << ',' << box.top << ',' << box.width << ',' << box.height << ',' << face.score;
  if (!face.embedding.empty()) std::cout << ',' << face.quality;
  for (const float value : face.embedding) std::cout << ',' << value;
  std::cout << '\n';
}

void measure(const std::string& choice, const std::vector<std::string>& folders) {
  constexpr float sure_score = 0.75F;
  Step open{"open the set"}, load_detector{"load the detector"}, load_embedder{"load the embedder"};
  Step detect{"detect"}, embed{"embed"};
  const ModelSet models = open([&] { return open_models(choice); });
  const auto detector = load_detector([&] { return load_face_detector(models); });
  const auto embedder = load_embedder([&] { return load_face_embedder(models); });
  for (const std::string& folder : folders) {
    for (const Frame& frame : scan_photo_stream(folder).frames) {
      const Picture picture = read_photo(std::filesystem::path(folder) / frame.file, detector->long_side());
      for (Detection& face : detect([&] { return detector->detect(picture); })) {
        if (face.score >= sure_score) embed([&] { return embedder->embed(picture, face), 0; });
        print(detect.calls, face);
      }
    }
  }
  for (const Step& step : {open, load_detector, load_embedder, detect, embed})
    std::cerr << std::format("{}: {:.1f} ms x {}\n", step.name,
                             1e3 * step.ticks / CLOCKS_PER_SEC / std::max(step.calls, 1), step.calls);
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) try {
  if (count < 3) throw std::invalid_argument("usage: faces_bench MODELS FOLDER...");
  cv::setNumThreads(0);
  egotrack::measure(arguments[1], {arguments + 2, arguments + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
