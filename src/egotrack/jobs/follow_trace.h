#pragma once

#include <span>

#include "egotrack/jobs/follow.h"

namespace egotrack {

// Throws UsageError, before any work is done, if the trace could not be written or would replace an input.
void check_trace(const FollowRequest& request);

// A row for each frame: JSON if the file's name ends so, and otherwise CSV.
void write_follow_trace(const std::filesystem::path& file, const Recording& recording,
                        std::span<const Followed> followed);

}  // namespace egotrack
