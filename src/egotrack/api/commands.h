#pragma once

// The commands scan, track, follow, redact and export, with the same defaults and results. An option that is left
// empty is one that was not given. A wrong request throws UsageError, and a failure Error.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/device.h"
#include "egotrack/core/errors.h"
#include "egotrack/core/failed_file.h"
#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/follow/followed.h"
#include "egotrack/jobs/camera_options.h"
#include "egotrack/redact/mask_style.h"

namespace egotrack::api {

// What track, follow and redact have to tell. One bad file does not end a batch: it is listed here.
struct Outcome {
  std::filesystem::path page;       // To look at: the study's report, or the contact sheet of a redaction.
  std::vector<FailedFile> failed;   // Left out.
  std::vector<FailedFile> partial;  // Videos, of which the readable frames were used.
  std::vector<std::string> notices;
};

struct ScanRequest {
  std::vector<std::filesystem::path> inputs;  // Cards, folders and videos.
  CameraOptions camera;
  int threads = 0;  // One for each core.
};

struct ScanOutcome {
  std::vector<Recording> recordings;
  std::vector<FailedFile> failed;
  std::vector<std::string> notices;
};

// What track() would read in a new study, in what order and with which clock. It writes nothing.
ScanOutcome scan(const ScanRequest& request);

struct TrackRequest {
  std::vector<std::filesystem::path> inputs;  // Videos and folders.
  std::filesystem::path study;
  std::string models;                      // "standard", "bundled" or a folder.
  std::string method, link;                // As --method and --link.
  std::map<std::string, double> settings;  // The command's other numbers by their names, as {{"max-gap", 600}}.
  CameraOptions camera;
  Device device = Device::cpu;
  int threads = 0;
};

// Finds everyone in the inputs, and adds them to the study. The same call resumes a run that was stopped.
Outcome track(const TrackRequest& request, const Progress& progress = no_progress);

struct FollowRequest {
  std::filesystem::path video, study;
  // The target is one of these two: a box in the frame at `at_s`, or a photo of someone to look for.
  std::optional<Box> box;
  std::filesystem::path like;
  std::optional<double> at_s;
  std::string learner;  // "neural", "meem" or "struck".
  FollowOptions options;
  CameraOptions camera;
  std::string models;
  int threads = 0;
};

struct FollowOutcome : Outcome {
  int person = 0;  // The target's number in the study.
};

// Follows one target through a video, and makes it a person of the study.
FollowOutcome follow(const FollowRequest& request, const Progress& progress = no_progress);

struct RedactRequest {
  std::filesystem::path input, output;  // Two videos, two photos or two folders.
  std::vector<std::string> keep;        // Photos, folders of photos, and names or numbers in the study.
  std::filesystem::path study, boxes, sheet;
  std::string models;
  redaction::MaskStyle mask = redaction::MaskStyle::solid;
  bool whole_bodies = false, sound = true, location = false;
  int threads = 0;
};

// Writes a copy of the input in which nobody can be recognised but those who are kept.
Outcome redact(const RedactRequest& request, const Progress& progress = no_progress);

struct ExportRequest {
  std::vector<std::filesystem::path> studies;  // Only the tables take several.
  std::string to;                              // "tables", "mot", "cvat", "elan" or "boris".
  std::filesystem::path output;                // A folder.
  std::string boxes;                           // "face" or "body".
  std::vector<std::string> tables;
  std::optional<double> epoch_s;
  int threads = 0;
};

// Writes studies as tidy tables or for another tool, and returns the files.
std::vector<std::filesystem::path> export_to(const ExportRequest& request, const Progress& progress = no_progress);

}  // namespace egotrack::api
