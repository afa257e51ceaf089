#include "egotrack/bags/mean_face.h"

#include <algorithm>
#include <cmath>

namespace egotrack {

MeanFace mean_face(std::span<const Sighting> sightings, std::span<const Observation> observations) {
  MeanFace mean;
  for (const Detection* face : detections_of(sightings, observations)) {
    if (face->embedding.empty()) continue;
    // Never 0, so that even the poorest faces have a direction.
    const float trust = std::pow(std::max(face->quality * face->score, 0.01F), 2);
    mean.direction.resize(face->embedding.size());
    for (std::size_t i = 0; i < mean.direction.size(); ++i) mean.direction[i] += trust * face->embedding[i];
    mean.trust += trust;
    mean.best_quality = std::max<double>(mean.best_quality, face->quality);
  }
  normalise(mean.direction);
  return mean;
}

std::vector<const Detection*> detections_of(std::span<const Sighting> sightings,
                                            std::span<const Observation> observations) {
  std::vector<const Detection*> faces;
  for (const Sighting& sighting : sightings) {
    if (sighting.detection) faces.push_back(&observations[sighting.frame].faces[*sighting.detection]);
  }
  return faces;
}

double normalise(std::span<float> vector) {
  const double length = std::sqrt(dot(vector, vector));
  for (float& value : vector) value /= std::max(length, 1e-9);
  return length;
}

}  // namespace egotrack
