#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/box.h"

namespace egotrack {

// One person in one frame: a face, a body or both. The box of a part that was not seen is empty.
struct Sighting {
  int frame = 0;
  Box face;
  float confidence = 0;  // 0 to 1.
  // Its index among the frame's faces. Empty when the tracker filled in a face that the detector missed.
  std::optional<int> detection;
  Box body;
  std::optional<int> body_detection;  // Likewise, among the frame's bodies.

  // Where the person is, as closely as it is known.
  const Box& box() const { return face.empty() ? body : face; }
};

// The sightings of one person within an event, in frame order and at most one a frame.
struct Track {
  int event = 0;  // Its index among the recording's events.
  std::vector<Sighting> sightings;
  float confidence = 0;  // 0 to 1.
  // Tracks of a recording that share this are one person, as their tracker saw across events. Empty if it cannot tell.
  std::optional<int> identity;
};

}  // namespace egotrack
