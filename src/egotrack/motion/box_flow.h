#pragma once

#include <optional>

#include "egotrack/core/box.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// How much larger the content of `box` is in the later picture, where it lies near `centre_after`: the median ratio of
// the distances between points followed by optical flow. Empty if too few points could be followed.
std::optional<double> growth_by_flow(const Picture& before, const Box& box, const Picture& after, Point centre_after);

// The box at its place in the later picture, by the median shift of those points. Empty unless half of them moved
// alike, which they do not where something passes in front, or in a blur.
std::optional<Box> moved_by_flow(const Picture& before, const Box& box, const Picture& after, Point centre_after);

}  // namespace egotrack
