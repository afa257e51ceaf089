#pragma once

#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/track.h"
#include "egotrack/core/vectors.h"

namespace egotrack {

// Clear mean faces of one person are at least this alike. Those of two people are so about once in a thousand pairs.
inline constexpr double kSamePersonCosine = 0.44;

// The mean of some faces' embeddings, in which the clearest weigh most. It has far less noise than any one of them.
struct MeanFace {
  std::vector<float> direction;  // Of length 1. Empty if none of the faces was embedded.
  double trust = 0;              // About the number of clear faces that it is worth.
  double best_quality = 0;
};

MeanFace mean_face(std::span<const Sighting> sightings, std::span<const Observation> observations);

// The detections behind the sightings that have one.
std::vector<const Detection*> detections_of(std::span<const Sighting> sightings,
                                            std::span<const Observation> observations);

// Scales the vector to length 1, and returns the length that it had.
double normalise(std::span<float> vector);

}  // namespace egotrack
