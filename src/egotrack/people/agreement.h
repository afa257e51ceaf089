#pragma once

#include "egotrack/core/track.h"

namespace egotrack {

// How surely two sightings in one frame are of one person, and 0 if they are two. A face says more than a body, and
// that more than a face on a body.
double agreement(const Sighting& a, const Sighting& b);

}  // namespace egotrack
