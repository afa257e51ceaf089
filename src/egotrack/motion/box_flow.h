#pragma once

#include <optional>

#include "egotrack/core/box.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// How much larger the content of `box` is in the later picture, where it lies near `centre_after`: the median ratio of
// the distances between points followed by optical flow. Empty if too few points could be followed.
std::optional<double> growth_by_flow(const Picture& before, const Box& box, const Picture& after, Point centre_after);

}  // namespace egotrack
