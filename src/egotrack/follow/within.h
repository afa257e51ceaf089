#pragma once

#include <opencv2/core/types.hpp>

namespace egotrack {

// The places of a grid that are at most so many steps from a box's own.
inline cv::Rect within(int across, int down) { return {-across, -down, 2 * across + 1, 2 * down + 1}; }
inline cv::Rect within(int steps) { return within(steps, steps); }

}  // namespace egotrack
