#pragma once

#include <optional>
#include <span>
#include <vector>

#include "egotrack/crowd/clip.h"

namespace egotrack::crowd {

struct PathPoint {
  int frame = 0;
  Box box;
  float confidence = 0;
  std::optional<int> detection;  // Empty between hits.
};

// A box for each frame in which the part is in view, in frame order: the hits, smoothed, with the frames between looks
// and short gaps filled in along the camera's motion.
std::vector<PathPoint> path_through(const Clip& clip, BodyPart part, std::span<const Hit> hits);

}  // namespace egotrack::crowd
