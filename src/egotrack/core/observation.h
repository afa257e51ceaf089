#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/motion.h"

namespace egotrack {

// The eye on the picture's left, the other eye, the nose, the mouth's left corner and its other corner.
using Landmarks = std::array<Point, 5>;

// A face or a body.
struct Detection {
  Box box;
  float score = 0;  // 0 to 1.
  std::optional<Landmarks> landmarks;
  std::vector<float> embedding;  // Of length 1. Empty where it was not embedded.
  float quality = 0;             // How far the embedding can be trusted, 0 to 1.
  std::vector<float> attire;     // The colours of hair and clothes. Empty where they were not measured.
};

enum class Condition {
  usable,
  unusable,  // Dark or covered: nothing can be said about who was there.
  damaged,   // The file cannot be decoded.
  excluded,  // The user withdrew it.
};

// All that is kept of one frame's pixels.
struct Observation {
  Condition condition = Condition::usable;
  std::string damage;         // The cause, when damaged.
  int width = 0, height = 0;  // Upright and at full size.
  std::vector<float>
      scene;  // The descriptor that events are found on. Empty when damaged, and in most frames of a video.
  std::vector<Detection> faces, bodies;
  // In a video the detectors skip frames, and the lack of a detection there says nothing.
  bool faces_sought = true, bodies_sought = false;
  Motion motion;  // In a video, of the background since the frame before.
};

}  // namespace egotrack
