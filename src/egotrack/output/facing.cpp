#include "egotrack/output/facing.h"

namespace egotrack {

std::optional<double> turn_of(const Analysis& analysis, const Sighting& sighting) {
  if (!sighting.detection) return {};
  const auto& landmarks = analysis.observations[sighting.frame].faces[*sighting.detection].landmarks;
  if (!landmarks) return {};

  // The mouth is left out, because the bundled models only guess it from the other points.
  const Point left_eye = (*landmarks)[0], right_eye = (*landmarks)[1], nose = (*landmarks)[2];
  const Point across{right_eye.x - left_eye.x, right_eye.y - left_eye.y};
  const Point middle{(left_eye.x + right_eye.x) / 2, (left_eye.y + right_eye.y) / 2};
  const double eye_distance_squared = across.x * across.x + across.y * across.y;
  if (!(eye_distance_squared > 0)) return {};
  return ((nose.x - middle.x) * across.x + (nose.y - middle.y) * across.y) / eye_distance_squared;
}

}  // namespace egotrack
