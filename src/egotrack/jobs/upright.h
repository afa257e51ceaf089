#pragma once

#include <functional>
#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// What the detectors find in a frame that is turned further, clockwise. It may be called from several threads.
using TurnedLook = std::function<Observation(int frame, int turn)>;

struct TurnSearch {
  const Recording& recording;
  std::span<const Observation> seen;  // Each frame as it is now.
  TurnedLook look;
  int effort = 1;  // Multiplies the share of frames that are tried, which at 1 is a hundredth.
};

// For each frame, the further turn that makes it upright: all 0, unless the camera was worn upside down or on its side.
// People are found more surely the right way up, so a few frames are tried the other ways, in stretches where nobody
// was seen surely. Only if one of them gains much is the whole recording compared.
std::vector<int> find_turns(const TurnSearch& search, const Progress& progress = no_progress);

}  // namespace egotrack
