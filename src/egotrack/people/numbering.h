#pragma once

#include <span>
#include <vector>

#include "egotrack/people/linking.h"

namespace egotrack {

constexpr double kSameBoxIou = 0.5;  // From here on, a box of today is one that was seen before.

// Where a person was seen when the study was last linked. It is anchored to a frame and a box, not to a track, so it
// outlasts tracking again.
struct PastSighting {
  int person = 0;
  int recording = 0, frame = 0;  // Indices into today's analyses.
  Box box;
};

// A reason to give a person a past number.
struct Claim {
  double strength = 0;  // In shared sightings.
  int past_number = 0, person = 0;
};

// Gives each person the number of the past person with whom they share the most sightings, one to one, and the others
// new numbers from `next_number` on, which it advances. The persons come back in the order of their numbers.
Linking carry_numbers_over(Linking linking, std::span<const Analysis> analyses, std::span<const PastSighting> past,
                           int& next_number, std::vector<Claim> other_claims = {});

}  // namespace egotrack
