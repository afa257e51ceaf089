#pragma once

#include <string>
#include <vector>

#include "egotrack/jobs/track.h"

// The ends of track(), for when its middle is done elsewhere.
namespace egotrack {

struct Admission {
  std::vector<RecordingId> recordings;  // Those that were named or are unfinished, and whose footage is there.
  std::vector<FailedFile> left_out;
  std::vector<std::string> notices;
};

// Records the inputs, models and settings in the study, and leaves all the work to be done.
Admission admit(const TrackOptions& options, const Progress& progress);

// "0 companions" would be read as a finding.
void refuse_if_nothing_was_read(const TrackSummary& summary);

}  // namespace egotrack
