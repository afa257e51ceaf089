#pragma once

#include <opencv2/core/mat.hpp>

#include "egotrack/core/motion.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/motion/optical_flow.h"

namespace egotrack {

// Camera motion gains nothing from a picture with a longer side than this.
constexpr int kMotionLongSide = 320;

// A frame as camera_motion() needs it: small and grey, about 100 kB. Make it once, and use it with both neighbours.
struct MotionPicture {
  explicit MotionPicture(const Picture& picture);

  FlowPyramid levels;
  cv::Mat pattern;  // The smallest level, with the same contrast everywhere.
  cv::Size full_size;
};

// How the background moved between two consecutive frames, in full-size pixels. The background is whatever most of the
// picture agrees on. Pictures with nothing in common, as at a cut or in the dark, give no motion.
Motion camera_motion(const MotionPicture& before, const MotionPicture& after);

}  // namespace egotrack
