#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>

namespace egotrack {

// The size of the same shape that has this long side, or `full` if that is smaller.
inline cv::Size reduced_to(int long_side, cv::Size full) {
  const double scale = std::min(1.0 * long_side / std::max(full.width, full.height), 1.0);
  return {std::max(cvRound(full.width * scale), 1), std::max(cvRound(full.height * scale), 1)};
}

}  // namespace egotrack
