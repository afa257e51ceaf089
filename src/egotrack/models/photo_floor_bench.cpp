// photo_floor_bench FOLDER...
// The CPU seconds that tracking these photos cannot avoid, as JSON: decoding each once, finding its faces and embedding
// the clear ones. EGOTRACK_MODELS chooses the models.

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

double seconds_used() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void print_floor(const std::vector<std::filesystem::path>& folders) {
  const ModelSet models = open_models("");
  const auto detector = load_face_detector(models);
  const auto embedder = load_face_embedder(models);
  std::vector<std::filesystem::path> photos;
  for (const std::filesystem::path& folder : folders)
    for (const Frame& frame : scan_photo_stream(folder).frames) photos.push_back(folder / frame.file);
  double decoding_s = 0, networks_s = 0;
  for (const std::filesystem::path& photo : photos) {
    const double start = seconds_used();
    const Picture picture = read_photo(photo, detector->long_side());
    const double decoded = seconds_used();
    for (Detection& face : detector->detect(picture))
      if (face.score >= FaceDetector::kClearScore) embedder->embed(picture, face);
    decoding_s += decoded - start;
    networks_s += seconds_used() - decoded;
  }
  std::cout << std::format(R"({{"frames":{},"decoding_s":{:.4f},"networks_s":{:.4f},"floor_s":{:.4f}}})", photos.size(),
                           decoding_s, networks_s, decoding_s + networks_s)
            << '\n';
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: photo_floor_bench FOLDER...");
  cv::setNumThreads(0);
  egotrack::print_floor({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
