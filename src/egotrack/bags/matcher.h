#pragma once

#include <span>

#include "egotrack/bags/tracklet.h"
#include "egotrack/core/progress.h"

namespace egotrack {

// Finds seeds in other photos, and scores them. A matcher is made for one recording.
class Matcher {
 public:
  virtual ~Matcher() = default;

  // Fills in each tracklet's matches, but for the one in the seed's own photo. The tracklets are those of the whole
  // recording, in the order of their seeds' frames.
  virtual void match(std::span<Tracklet> tracklets, const Progress& progress) const = 0;
};

}  // namespace egotrack
