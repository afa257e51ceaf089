#pragma once

#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/core/target.h"

namespace egotrack {

// How well a sighting lies on a target's, which has one box: their IoU, or less for a face that sits on a body.
double fit_to_target(const Sighting& sighting, const Sighting& target);
constexpr double kLeastTargetFit = 0.3;  // Low, because people draw a box more freely than detectors do.

// The recording's tracks with its targets among them, in order of their first frames. Whoever was mostly where a target
// was becomes part of it, so nobody counts twice. Where the two differ the target's box stands, and a later target's
// over an earlier one's.
std::vector<Track> with_targets(const Analysis& analysis, std::span<const FollowedTarget> targets);

// Such a person is a companion, however short their stay and whatever they look like.
bool was_followed(const Person& person, std::span<const Analysis> analyses);

}  // namespace egotrack
