#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/box.h"

namespace egotrack {

// One person in one frame.
struct Sighting {
  int frame = 0;
  Box face;
  float confidence = 0;  // 0 to 1.
  // Its index among the frame's detections. Empty when the tracker filled in a face that the detector missed.
  std::optional<int> detection;
};

// The sightings of one person within an event, in frame order and at most one a frame.
struct Track {
  int event = 0;  // Its index among the recording's events.
  std::vector<Sighting> sightings;
  float confidence = 0;  // 0 to 1.
};

}  // namespace egotrack
