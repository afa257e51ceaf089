#pragma once

#include <opencv2/core/mat.hpp>

namespace egotrack {

// How the numbers of a video's planes stand for colours.
struct ColourCoding {
  double red_weight = 0.2126, blue_weight = 0.0722;  // In luma. These are BT.709's.
  bool full_range = false;                           // Luma runs from 0 to 255, and not from 16 to 235.

  // Luma, blue difference and red difference of a colour.
  cv::Scalar coded(const cv::Scalar& bgr) const;
};

// A picture as video holds it: 8-bit luma, and two colour differences at half its width and height, rounded up.
struct Planes {
  cv::Mat luma, blue, red;
  ColourCoding coding;
};

cv::Mat to_bgr(const Planes& planes);
Planes to_planes(const cv::Mat& bgr, const ColourCoding& coding = {});

// At its own size, the result shares the pixels of `plane`.
cv::Mat resized(const cv::Mat& plane, cv::Size size);
Planes resized(const Planes& planes, cv::Size size);

}  // namespace egotrack
