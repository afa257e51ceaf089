#pragma once

#include <vector>

#include "egotrack/core/target.h"
#include "egotrack/study/study.h"

namespace egotrack {

// Targets are the user's input. They outlast re-analysis, and a recording's tracks are made from them each time.

// In the order in which they were followed.
std::vector<FollowedTarget> targets_of(const Study& study, RecordingId id);

// It takes the place of one with the same start, and leaves the recording to be tracked again.
void save_target(Study& study, RecordingId id, const FollowedTarget& target);

// Whether only its targets are sought in the recording, because `track` was never asked for everyone in it.
bool has_targets_only(const Study& study, RecordingId id);

// A change drops the recording's observations, which were made for the other purpose.
void set_targets_only(Study& study, RecordingId id, bool targets_only);

}  // namespace egotrack
