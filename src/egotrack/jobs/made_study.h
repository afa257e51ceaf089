#pragma once

#include <format>
#include <random>

#include "egotrack/bags/made_faces.h"
#include "egotrack/jobs/link.h"

namespace egotrack {

// A finished study without footage, for tests and benchmarks. Each event has one of five regulars and someone else,
// both in two of every three photos.
inline void make_study(const std::filesystem::path& folder, int days, int events_a_day, int people) {
  constexpr int kPhotos = 20, kRegulars = 5;
  MadeFaces faces;
  std::mt19937 random(1);
  Study study = Study::open_to_write(folder);
  study.save_models({.name = "made-up"}, false);
  for (int day = 0, met = 0; day < days; ++day) {
    Footage footage{.source = folder / std::to_string(day), .recording = {.name = std::format("day{}", day + 1)}};
    std::vector<ObservedFrame> observed;
    std::vector<Event> events;
    std::vector<Track> tracks;
    for (int frame = 0; frame < events_a_day * kPhotos; ++frame) {
      footage.recording.frames.push_back({std::format("{}.jpg", frame), day * 86400 + frame * 30.0, TimeSource::exif});
      footage.stamps.push_back({.bytes = static_cast<std::int64_t>(random() % 1000000)});
      observed.push_back({frame, {.width = 640, .height = 480}, true});
    }
    for (int event = 0; event < events_a_day; ++event) {
      events.push_back({event * kPhotos, (event + 1) * kPhotos});
      for (const int person : {met % kRegulars, kRegulars + met % (people - kRegulars)}) {
        const Box box{person < kRegulars ? 100.0 : 400.0, 200, 80, 80};
        Track& track = tracks.emplace_back(event);
        for (int frame = events.back().begin; frame < events.back().end; ++frame) {
          if (frame % 3 == 2) continue;
          std::vector<Detection>& found = observed[frame].observation.faces;
          track.sightings.push_back({frame, box, 1, found.size()});
          found.push_back({.box = box, .score = 0.9F, .embedding = faces.of(person), .quality = 0.8F});
        }
      }
      ++met;
    }
    const RecordingId id = study.add_footage(footage);
    study.save_observations(id, observed);
    study.save_tracks(id, events, tracks, {});
  }
  link_study(study);
}

}  // namespace egotrack
