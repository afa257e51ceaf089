#pragma once

namespace egotrack {

// What a file's header tells of its picture.
struct PictureShape {
  int width = 0, height = 0;  // Upright. 0 if the header cannot be read.
  int turn = 0;               // Degrees clockwise that make the stored picture upright,
  bool mirrored = false;      // after it has been flipped left to right.
};

}  // namespace egotrack
