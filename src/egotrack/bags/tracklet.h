#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// A detected face that is searched for in the photos around it.
struct SeedFace {
  int frame = 0;
  int detection = 0;  // Its index among the frame's detections.
};

// The place in one photo that is most like a seed.
struct Match {
  Box box;                       // Empty when the photo has no candidate.
  float score = 0;               // 0 is no better than the background, 1 is the seed itself.
  std::optional<int> detection;  // The detection that the box is, if it is one.
};

// A seed's match in each photo within its reach.
struct Tracklet {
  SeedFace seed;
  FrameRange frames;
  std::vector<Match> matches;

  Match& at(int frame) { return matches[frame - frames.begin]; }
  const Match& at(int frame) const { return matches[frame - frames.begin]; }
};

}  // namespace egotrack
