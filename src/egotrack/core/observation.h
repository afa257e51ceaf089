#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "egotrack/core/box.h"

namespace egotrack {

// The eye on the picture's left, the other eye, the nose, the mouth's left corner and its other corner.
using Landmarks = std::array<Point, 5>;

struct Detection {
  Box box;
  float score = 0;  // 0 to 1.
  std::optional<Landmarks> landmarks;
  std::vector<float> embedding;  // Of length 1. Empty where the face was not embedded.
  float quality = 0;             // How far the embedding can be trusted, 0 to 1.
  std::vector<float> attire;     // The colours of hair and clothes. Empty where they were not measured.
};

enum class Condition {
  usable,
  unusable,  // Dark or covered: nothing can be said about who was there.
  damaged,   // The file cannot be decoded.
};

// All that is kept of one frame's pixels.
struct Observation {
  Condition condition = Condition::usable;
  std::string damage;         // The cause, when damaged.
  int width = 0, height = 0;  // Upright and at full size.
  std::vector<float> scene;   // The descriptor that events are found on. Empty when damaged.
  std::vector<Detection> faces;
};

}  // namespace egotrack
