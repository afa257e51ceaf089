#pragma once

#include <span>
#include <string>
#include <vector>

#include "egotrack/study/study_exclusions.h"

namespace egotrack {

// A range on the camera's clock, as typed: "2025-03-03 12:00", "2025-03-03" or "12:00". An end covers the whole of the
// day, minute or second that it names. Throws UsageError.
Exclusion clock_range(const std::string& from, const std::string& to);

// The whole of the file that holds this frame.
Exclusion whole_file_at(const Footage& footage, int frame);

// The frames that any of the rules covers, rising.
std::vector<int> frames_under(std::span<const Exclusion> rules, const Footage& footage);

// What the rules of one order say, in words.
std::string describe(std::span<const Exclusion> order);

}  // namespace egotrack
