#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/device.h"
#include "egotrack/core/progress.h"
#include "egotrack/jobs/camera_options.h"
#include "egotrack/jobs/failures.h"
#include "egotrack/jobs/track_settings.h"
#include "egotrack/output/outputs.h"

namespace egotrack {

struct TrackOptions {
  std::vector<std::filesystem::path> inputs;  // Videos and folders. With none, the study is only brought up to date.
  std::filesystem::path study;
  std::string models;  // As open_models() takes it. Empty keeps the study's set.
  SettingChanges settings;
  Device device = Device::cpu;
  CameraOptions camera;              // For the inputs. With none, for every recording of the study.
  std::filesystem::path detections;  // A MOT file, whose boxes stand in for the detector's in the one input.
  std::filesystem::path trace;       // A folder for one JSON file a recording, or one such file.
  std::optional<RecordingId> only;   // With no inputs: leaves the study's other unfinished recordings as they are.
};

struct RecordingSummary {
  std::string name;
  std::filesystem::path folder;
  Medium medium = Medium::photos;
  bool truncated = false;
  int photos = 0, events = 0, tracks = 0;  // A video that cannot be opened has no photos.
  bool all_damaged = false;
  Failures failures;
  // What this run had to do.
  int photos_observed = 0;
  bool tracked = false;
};

// The whole study, as the run leaves it.
struct TrackSummary {
  std::vector<RecordingSummary> recordings;
  std::vector<FailedFile> damaged;  // Those of all recordings, after the paths that this run had to leave out.
  Failures failures;                // Only of what this run was given or worked on.
  std::vector<std::string> notices;
  std::string models;
  TrackSettings settings;
  OutputSummary outputs;
};

// Finds everyone in the inputs, adds them to the study and writes its tables and report. It does only the work that
// the study lacks, so the same call resumes a run that was stopped.
TrackSummary track(const TrackOptions& options, const Progress& progress = no_progress);

}  // namespace egotrack
