#pragma once

#include <map>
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

// What a run did to a recording that it had to do with.
struct WorkDone {
  int frames_observed = 0;
  bool tracked = false;
};

// Writes the tables and the report. Throws Error if nothing could be read, as "0 companions" would pass for a finding.
TrackSummary conclude_run(const Study& study, const std::filesystem::path& folder,
                          const std::map<RecordingId, WorkDone>& work, const std::vector<FailedFile>& left_out);

}  // namespace egotrack
