#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "egotrack/jobs/track.h"

// One study's work, shared among processes or machines. A part is a study that holds some of its recordings.
namespace egotrack {

struct StudyPart {
  std::filesystem::path folder;
  std::string recording;
  int frames = 0;  // Those still to be observed, which is most of the work.
};

struct PartsSummary {
  std::vector<StudyPart> parts;  // In the order of the study's recordings.
  Failures failures;
  std::vector<std::string> notices;
  std::string models;
  TrackSettings settings;
};

// Adds the inputs to the study as track() does, but tracks nothing. Each unfinished recording gets a part in `folder`,
// with the study's models, settings and exclusions, for track() to finish. A part that is there already keeps its work,
// unless one of those or the footage has changed.
PartsSummary hand_out_parts(const TrackOptions& options, const std::filesystem::path& folder,
                            const Progress& progress = no_progress);

struct MergeRequest {
  std::vector<std::filesystem::path> parts;  // They are only read.
  std::filesystem::path study;               // A new one takes the first part's models and settings.
};

// Takes the parts' recordings into the study, links it and writes its tables and report. An unfinished part is left out
// as a failure. One that does not fit the study is refused before anything changes.
TrackSummary merge(const MergeRequest& request, const Progress& progress = no_progress);

}  // namespace egotrack
