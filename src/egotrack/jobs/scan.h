#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/jobs/intake.h"

namespace egotrack {

struct ScanRequest {
  std::vector<std::filesystem::path> inputs;
  CameraOptions camera;
  bool lists_files = false;
};

// When a file's first frame was taken.
struct ScannedTime {
  double time_s = 0;  // On its recording's clock.
  TimeSource source = TimeSource::none;
  std::string origin;                  // The very field or file, such as "xmp" or "SENSOR.CSV". It may be empty.
  std::optional<double> utc_offset_s;  // If it is known.
};

struct ScannedFile {
  std::filesystem::path path;
  Role role = Role::other;
  PictureShape shape;  // With its frame's turn. Of no size if it is no picture, or is damaged.
  // For what is read.
  int recording = -1;
  FrameRange frames;
  std::optional<ScannedTime> time;
  std::optional<double> length_s;  // Of a video, as it plays.
  std::filesystem::path copy_of;   // If it is skipped for that.
};

struct SkippedFiles {
  Role role = Role::other;
  int count = 0;
  std::filesystem::path example;
};

struct ScanSummary {
  Intake intake;
  std::vector<SkippedFiles> skipped;  // Other than copies.
  std::vector<FailedFile> failed;
  // If asked for. Dated footage comes first, in time order. Then other footage, and then what is skipped.
  std::vector<ScannedFile> files;
};

// What `track` would make of the inputs in a new study. It reads headers only, and writes nothing.
ScanSummary scan(const ScanRequest& request);

}  // namespace egotrack
