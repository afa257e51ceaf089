#pragma once

#include <span>
#include <vector>

#include "egotrack/redact/clue.h"

namespace egotrack::redaction {

// Where a trail's owner may be in one frame.
struct Place {
  int frame = 0;
  Box box;
  double unseen_s = 0;  // To the nearest clue. The box is larger for it.
};

// The clues that one face, head or body left through time. Unlike a track, it need not know whose they are: a trail
// that passes from one person to another hides both.
struct Trail {
  Part part = Part::face;
  Clue best;
  int best_frame = 0;
  bool believed = false;      // Its clues are enough for a mask.
  std::vector<Place> places;  // One for each frame, from before the first clue until after the last, if it is believed.

  // Null outside its frames.
  const Place* at(int frame) const;
};

std::vector<Trail> find_trails(std::span<const Moment> moments);

}  // namespace egotrack::redaction
