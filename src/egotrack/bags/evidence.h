#pragma once

#include <span>
#include <vector>

#include "egotrack/bags/means.h"
#include "egotrack/core/observation.h"

namespace egotrack {

// Why two faces in different photos of an event may be one person. Each part is in log-odds, so they add.
struct Evidence {
  double face = 0, attire = 0, position = 0;
  double apart = 0;  // Not yet weighted: the logarithm of the photos between them, less its usual value.
};

// For each face of `a`, a row with each face of `b`.
std::vector<Evidence> compare_photos(const Observation& a, const Observation& b, int photos_apart, const Means& means);

// How people behave in one event. At a table they keep their places and stay; in a doorway each takes the place that
// another has just left.
struct Seating {
  double position_weight = 1;
  double prior = -0.9;  // The log-odds that any two faces are one person. They are lower in a crowd.
  double turnover = 0;  // How fast those odds fall with the photos in between.

  double log_odds(const Evidence& evidence) const;
};

// The seating that best explains which faces look alike. With few seeds it stays near the defaults.
Seating fit_seating(std::span<const Evidence> pairs_of_seeds, int seeds);

}  // namespace egotrack
