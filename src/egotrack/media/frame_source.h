#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "egotrack/core/box.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// An upright picture, perhaps decoded below its full size.
struct Picture {
  cv::Mat bgr;  // 8 bits, 3 channels.
  cv::Size full_size;

  // Pixels of `bgr` to one pixel of the full-size picture, which is what boxes are measured in.
  double scale() const { return static_cast<double>(bgr.cols) / full_size.width; }
  Box whole() const { return Box::whole(full_size.width, full_size.height); }
};

// The pixels of a recording, in any order. Safe to read from several threads.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  // The frame at the cheapest size whose long side is at least `long_side`, and never above its full size.
  // Throws Error, with the cause, if the frame is damaged.
  virtual Picture read(int frame, int long_side) const = 0;
};

// The pixels of a photo-stream or a video. A video is cheapest when each thread reads its frames in rising order.
std::unique_ptr<FrameSource> open_frames(const Recording& recording);

}  // namespace egotrack
