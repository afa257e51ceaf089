#pragma once

#include <vector>

namespace egotrack {

// Where the wearer looked for a moment.
struct GazePoint {
  // In shares of the picture's width and height, from its top left and before Frame::turn. It may lie outside.
  float x = 0, y = 0;
  float length_s = 0;

  bool operator==(const GazePoint&) const = default;
};

// The valid gaze in each frame of a recording. It has no frames if the recording has no gaze.
using Gaze = std::vector<std::vector<GazePoint>>;

}  // namespace egotrack
