// Tracks and links studies' observations again with one of the default method's means changed at a time.
//   means_bench OUT STUDY...
// It writes OUT/VARIANT/STUDY/RECORDING.txt for bench/people.py to score, and prints each variant's CPU seconds.

#include <ctime>
#include <format>
#include <fstream>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "egotrack/bags/face_tracking.h"
#include "egotrack/exchange/mot.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/models/model_store.h"
#include "egotrack/people/linking.h"
#include "egotrack/study/study.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// The second look costs most of the time, so the means that read no pixels are compared without it.
constexpr std::pair<const char*, Means> kVariants[] = {
    {"The detector looks again", {}},
    {"The detector and deep matching look again", {.match_deeply = true}},
    {"Deep matching looks again", {.detect_again = false, .match_deeply = true}},
    {"No second look", {.detect_again = false}},
    {"No second look, nor face quality", {.quality = false, .detect_again = false}},
    {"No second look, nor hair and clothes", {.attire = false, .detect_again = false}},
    {"No second look, nor position", {.position = false, .detect_again = false}},
    {"No second look, nor seating", {.seating = false, .detect_again = false}},
    {"No second look, nor rival claims", {.exclusion = false, .detect_again = false}},
    {"No second look, nor handovers", {.handovers = false, .detect_again = false}},
};

void track_again(std::vector<Analysis> analyses, const FaceDetector& detector, ModelSet::Kind models,
                 const Means& means, const fs::path& out) {
  for (auto& [recording, observations, events, tracks] : analyses) {
    tracks = track_faces(observations, events, PhotoSource(recording), detector, face_options(), means).tracks;
  }
  fs::create_directories(out);
  for (const PeopleInRecording& people : people_by_recording(analyses, link_tracks(analyses, models).persons)) {
    std::ofstream file(out / (people.analysis->recording.name + ".txt"));
    write_mot(file, people);
  }
}

void compare(const fs::path& out, const std::vector<fs::path>& studies) {
  cv::setNumThreads(0);
  const ModelSet models = open_models(Study::open_to_read(studies.at(0)).models()->name);
  const auto detector = load_face_detector(models);
  for (const auto& [name, means] : kVariants) {
    const std::clock_t start = std::clock();
    for (const fs::path& study : studies) {
      track_again(Study::open_to_read(study).analyses(Vectors::faces), *detector, models.kind, means,
                  out / name / study.filename());
    }
    std::cout << std::format("{}\t{:.2f}\n", name, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
}

}  // namespace
}  // namespace egotrack

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: means_bench OUT STUDY...");
  egotrack::compare(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
