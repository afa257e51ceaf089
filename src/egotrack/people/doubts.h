#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "egotrack/core/person.h"
#include "egotrack/people/likeness.h"

namespace egotrack {

// Tracks that linking has joined.
struct PersonLook {
  std::vector<TrackRef> tracks;  // Sorted.
  Likeness likeness;
};

PersonLook look_of(std::vector<TrackRef> tracks, std::span<const Analysis> analyses);

// Tracks that may be someone else's.
struct Doubt {
  std::vector<TrackRef> tracks;  // Sorted, and with no more sightings than the rest.
  double chance_of_belonging = 1;
  double gain = 0;  // The sightings that asking is expected to put right.
};

// The track or tracks most worth asking about, among those that nobody has vouched for.
std::optional<Doubt> most_doubtful_part(const PersonLook& look, std::span<const Analysis> analyses,
                                        const std::set<TrackRef>& vouched_for);

// That two whom linking has left apart are one person, given their face_similarity().
double chance_of_one(double similarity);

inline double logistic(double x) { return 1 / (1 + std::exp(-x)); }

}  // namespace egotrack
