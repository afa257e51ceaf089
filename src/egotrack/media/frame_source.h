#pragma once

#include <opencv2/core/mat.hpp>

namespace egotrack {

// An upright picture, perhaps decoded below its full size.
struct Picture {
  cv::Mat bgr;  // 8 bits, 3 channels.
  cv::Size full_size;

  // Pixels of `bgr` to one pixel of the full-size picture, which is what boxes are measured in.
  double scale() const { return static_cast<double>(bgr.cols) / full_size.width; }
};

// The pixels of a recording, in any order. Safe to read from several threads.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  // The frame at the cheapest size whose long side is at least `long_side`, and never above its full size.
  // Throws Error, with the cause, if the frame is damaged.
  virtual Picture read(int frame, int long_side) const = 0;
};

}  // namespace egotrack
