#pragma once

#include <opencv2/core/mat.hpp>

namespace egotrack {

// How light follows from a colour's numbers. The last two are HDR.
enum class Transfer { ordinary, hlg, pq };

// How the numbers of a video's planes stand for colours.
struct ColourCoding {
  double red_weight = 0.2126, blue_weight = 0.0722;  // In luma. These are BT.709's.
  bool full_range = false;                           // Luma runs from 0 to 255, and not from 16 to 235.
  Transfer transfer = Transfer::ordinary;

  double black() const { return full_range ? 0 : 16; }
  double luma_span() const { return full_range ? 255 : 219; }
  double chroma_span() const { return full_range ? 255 : 224; }

  // Luma, blue difference and red difference of a colour.
  cv::Scalar coded(const cv::Scalar& bgr) const;
};

// A picture as video holds it: 8-bit luma, and two colour differences at half its width and height, rounded up.
struct Planes {
  cv::Mat luma, blue, red;
  ColourCoding coding;

  Planes clone() const { return {luma.clone(), blue.clone(), red.clone(), coding}; }
};

inline cv::Size halved(cv::Size size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

// HDR is mapped to the ordinary range and to BT.709's colours.
cv::Mat to_bgr(const Planes& planes);
Planes to_planes(const cv::Mat& bgr, const ColourCoding& coding = {});

// At its own size, the result shares the pixels of `plane`.
cv::Mat resized(const cv::Mat& plane, cv::Size size);

}  // namespace egotrack
