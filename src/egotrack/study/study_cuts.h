#pragma once

#include <span>

#include "egotrack/study/study.h"

namespace egotrack {

// Within the caller's transaction: mends the tracks, then makes these cuts.
void write_cuts(const Study& study, std::span<const Cut> cuts);

}  // namespace egotrack
