#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "egotrack/core/motion.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// Camera motion gains nothing from a picture with a longer side than this.
constexpr int kMotionLongSide = 160;

// A frame as camera_motion() needs it: small and grey, about 100 kB. Make it once, and use it with both neighbours.
struct MotionPicture {
  explicit MotionPicture(const Picture& picture);

  std::vector<cv::Mat> levels;  // Floats. Each is half the size of the one before.
  cv::Size full_size;
};

// How the background moved between two consecutive frames, in full-size pixels. The background is whatever most of the
// picture agrees on. Pictures with nothing in common, as at a cut or in the dark, give no motion.
Motion camera_motion(const MotionPicture& before, const MotionPicture& after);

}  // namespace egotrack
