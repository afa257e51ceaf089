#pragma once

#include <map>
#include <span>
#include <vector>

#include "egotrack/redact/masks.h"
#include "egotrack/redact/trails.h"

namespace egotrack::redaction {

// The face of someone who consented.
struct KeptFace {
  Box box;
  double certainty = 0;  // Only its order matters.
};

// By frame. Every frame that was examined has an entry, even if nobody in it is kept.
using KeptFaces = std::map<int, std::vector<KeptFace>>;

struct Plan {
  std::vector<std::vector<Mask>> masks;  // By frame.
  int spared_frames = 0;                 // In which a kept face goes without a mask.
};

// A mask for every place of every trail, but for those of kept people. Between two examined frames a trail is spared
// only if it is the kept person's in both; each of `kept` has examined frames of its own.
// A neighbour's mask stays whole, even where it lies on a kept face.
Plan plan_masks(std::span<const Moment> moments, std::span<const Trail> trails, std::span<const KeptFaces> kept,
                bool whole_bodies);

}  // namespace egotrack::redaction
