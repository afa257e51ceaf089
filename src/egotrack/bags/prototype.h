#pragma once

#include <span>
#include <vector>

#include "egotrack/bags/bag.h"

namespace egotrack {

// A bag's verdict on one photo.
struct Vote {
  Match match;           // The box that agrees best with the bag's others, with the frame confidence as its score.
  bool is_seed = false;  // The box is one of the bag's own seeds.
  bool occluded = true;  // The person is hidden or gone.
};

// The one box for each photo that stands for a bag.
struct Prototype {
  FrameRange frames;
  std::vector<Vote> votes;
  double confidence = 0;
};

// One for each of an event's bags. They are made together, because a box that two bags claim goes to the more
// confident.
std::vector<Prototype> extract_prototypes(std::span<const Bag> bags, std::span<const Tracklet> tracklets,
                                          const EbotOptions& options);

}  // namespace egotrack
