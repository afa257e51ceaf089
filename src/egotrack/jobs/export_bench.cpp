// Times each export of a made-up study of 30,000 photos and 300 people, and of videos of 30 and 120 minutes.
//   export_bench NEW_FOLDER

#include <ctime>
#include <iostream>

#include "egotrack/core/errors.h"
#include "egotrack/exchange/formats.h"
#include "egotrack/jobs/export.h"
#include "egotrack/jobs/made_study.h"

namespace egotrack {
namespace {

// At 30 frames a second, with two people who turn away for a second in every ten.
void make_video_study(const std::filesystem::path& folder, int minutes) {
  constexpr int kRate = 30, kEventFrames = 5 * 60 * kRate;
  Study study = Study::open_to_write(folder);
  study.save_models({.name = "made-up"}, false);
  Footage footage{.source = folder / "walk.mp4",
                  .recording = {.name = "walk", .folder = folder, .medium = Medium::video}};
  std::vector<ObservedFrame> observed;
  std::vector<Event> events;
  std::vector<Track> tracks;
  for (int frame = 0; frame < minutes * 60 * kRate; ++frame) {
    footage.recording.frames.push_back({"walk.mp4", 1.741e9 + 1.0 * frame / kRate, TimeSource::video});
    footage.stamps.push_back({.bytes = 1});
    observed.push_back({frame, {.width = 1920, .height = 1080}, true});
    if (frame % kEventFrames == 0) {
      for (const int who : {0, 1}) tracks.push_back({.event = static_cast<int>(events.size()), .identity = who});
      events.push_back({frame, frame + kEventFrames});
    }
    for (const int who : {0, 1}) {
      const Box body{300 + 700.0 * who, 100, 400, 900}, face{450 + 700.0 * who, 120, 100, 120};
      if (frame / kRate % 10 != who) tracks.end()[who - 2].sightings.push_back({frame, face, 1, {}, body});
    }
  }
  const RecordingId id = study.add_footage(footage);
  study.save_observations(id, observed);
  study.save_tracks(id, events, tracks, {});
  link_study(study);
}

std::vector<std::string> all_formats() {
  std::vector<std::string> names{"tables"};
  for (const ExportFormat& format : export_formats()) names.emplace_back(format.name);
  return names;
}

void time_exports(const std::filesystem::path& study) {
  std::cout << "| " << study.filename().string();
  for (const std::string& format : all_formats()) {
    const std::clock_t start = std::clock();
    export_study({.studies = {study}, .folder = study.string() + '-' + format, .format = format});
    std::cout << std::format(" | {:.2f}", 1.0 * (std::clock() - start) / CLOCKS_PER_SEC) << std::flush;
  }
  std::cout << " |\n";
}

}  // namespace
}  // namespace egotrack

int main(int argc, char** argv) try {
  using namespace egotrack;
  if (argc != 2 || std::filesystem::exists(argv[1])) throw UsageError("Usage: export_bench NEW_FOLDER");
  const std::filesystem::path folder = argv[1];
  std::string header = "| CPU seconds |", rule = "|---|";
  for (const std::string& format : all_formats()) header += ' ' + format + " |", rule += "---|";
  std::cout << header << '\n' << rule << '\n';
  make_study(folder / "photos", 30, 50, 300);
  time_exports(folder / "photos");
  for (const int minutes : {30, 120}) {
    const std::filesystem::path study = folder / std::format("video-{}min", minutes);
    make_video_study(study, minutes);
    time_exports(study);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
