#pragma once

#include <string>
#include <vector>

#include "egotrack/core/track.h"

namespace egotrack {

// Someone whom the user pointed out in a video, and where they were followed to.
struct FollowedTarget {
  Sighting start;      // Its one box tells whether a face or a body was followed.
  std::string method;  // The learner and its switches.
  std::vector<Sighting> sightings;

  bool is_face() const { return !start.face.empty(); }
};

// Targets have the identities below 0, and trackers count theirs from 0.
inline bool is_followed(const Track& track) { return track.identity && *track.identity < 0; }

}  // namespace egotrack
