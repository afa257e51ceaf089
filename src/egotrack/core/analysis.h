#pragma once

#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/recording.h"
#include "egotrack/core/track.h"

namespace egotrack {

// A recording with all that was found in it. It holds no pixels.
struct Analysis {
  Recording recording;
  std::vector<Observation> observations;  // One for each frame.
  std::vector<Event> events;
  std::vector<Track> tracks;
};

}  // namespace egotrack
