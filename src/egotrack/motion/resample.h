#pragma once

#include <opencv2/core/mat.hpp>

#include "egotrack/core/box.h"

namespace egotrack {

// `size` pixels that lie `step` apart in the picture, from the corner `origin` on. Beyond its edges the picture goes
// on as it ends. It is several times as fast as cut_out(), which starts between pixels and averages what it skips.
cv::Mat resampled(const cv::Mat& picture, cv::Point origin, Point step, cv::Size size);

}  // namespace egotrack
