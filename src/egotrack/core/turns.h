#pragma once

#include <utility>

#include "egotrack/core/box.h"

namespace egotrack {

// Where a box lies once its picture, of this width and height, is turned clockwise by 0, 90, 180 or 270 degrees.
inline Box turned_box(Box box, double width, double height, int turn) {
  for (; turn > 0; turn -= 90, std::swap(width, height)) box = {height - box.bottom(), box.left, box.height, box.width};
  return box;
}

}  // namespace egotrack
