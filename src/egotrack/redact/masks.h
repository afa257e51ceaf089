#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "egotrack/core/box.h"
#include "egotrack/media/video_writer.h"
#include "egotrack/redact/mask_style.h"

namespace egotrack::redaction {

struct Mask {
  Box area;  // It may reach outside the picture.
  bool rounded = false;
};

// `pixels` is grey, BGR or BGRA, in 8 or 16 bits, and at full size.
void paint_masks(cv::Mat& pixels, std::span<const Mask> masks, MaskStyle style);
void paint_masks(VideoFrame& frame, std::span<const Mask> masks, MaskStyle style);

}  // namespace egotrack::redaction
