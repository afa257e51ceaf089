#pragma once

#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/failed_file.h"

namespace egotrack {

// The files that a run could not use in full. None of them ends it.
struct Failures {
  std::vector<FailedFile> failed;   // Left out.
  std::vector<FailedFile> partial;  // Videos, of which the readable frames are used.

  void add(const Failures& more);
  // One line that tells of them. Empty if there is none.
  std::string line() const;
};

// Each file of which a frame cannot be decoded, and a video that breaks off.
Failures failures_in(const Analysis& analysis);

}  // namespace egotrack
