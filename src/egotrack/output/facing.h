#pragma once

#include <optional>

#include "egotrack/core/analysis.h"

namespace egotrack {

// How far the nose lies from the face's midline, in distances between the eyes: 0 for a face that is turned to the
// camera, and positive towards the picture's right. It is measured along the eyes, so a tilted camera changes nothing.
// Empty for a sighting without landmarks, as all are that were filled in.
std::optional<double> turn_of(const Analysis& analysis, const Sighting& sighting);

// The nose stands out by about half the distance between the eyes, which makes this a turn of about 30 degrees.
inline constexpr double kFrontalTurn = 0.3;

}  // namespace egotrack
