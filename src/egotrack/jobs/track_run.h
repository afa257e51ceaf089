#pragma once

#include <algorithm>
#include <map>

#include "egotrack/jobs/track.h"
#include "egotrack/jobs/track_inputs.h"
#include "egotrack/jobs/track_networks.h"
#include "egotrack/jobs/track_steps.h"

namespace egotrack {

// What the passes of one run of track share. Each does what the study still lacks.
struct TrackRun {
  const TrackOptions& options;
  const Progress& progress;
  Study study;
  TrackSettings settings;
  Networks networks;
  std::vector<FailedFile> left_out;
  std::vector<Input> inputs;
  std::vector<std::string> notices;

  std::map<RecordingId, std::map<int, Observation>> held;  // With the vectors that the study does not keep.
  std::map<RecordingId, WorkDone> work;

  bool holds_vectors() const { return settings.link == LinkScope::event; }
  bool needs_tracking(const Input& input) const {
    return !options.trace.empty() || !std::ranges::binary_search(study.tracked_recordings(), *input.id);
  }
};

inline bool is_continuous(const Input& input) { return input.footage.recording.medium == Medium::video; }

// Opens the study, and records the inputs, models and settings in it.
TrackRun start_run(const TrackOptions& options, const Progress& progress);

// Pass 2: one recording's observations to events and tracks.
void track_recording(TrackRun& run, RecordingId id);

}  // namespace egotrack
