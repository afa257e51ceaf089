#pragma once

#include <span>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// A point of HSV's colour disc: hue is its angle and saturation its radius. Value is left out, as light changes it.
struct Tint {
  double x = 0, y = 0;
};

// 1 less the distance on the disc, and at least 0. Unlike a difference of hues, it holds steady near grey.
double likeness(Tint a, Tint b);

// A photo's colours, with the light's own taken out by making their mean grey.
class TintMap {
 public:
  explicit TintMap(const Picture& picture);

  // The mean colour of the middle of each face, which must lie partly in the picture.
  std::vector<Tint> of(std::span<const Box> faces) const;

 private:
  cv::Mat balanced_;  // A small copy, in floats.
  double scale_;      // Its pixels to one of the full-size picture.
};

}  // namespace egotrack
