#pragma once

#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/crowd/outfit.h"

namespace egotrack {

// Someone who stayed with the wearer, as their faces tell.
struct Companion {
  std::vector<int> tracks;  // By their indices in the analysis.
  std::vector<FrameRange> encounters;
};

// Follows companions by their bodies through the photos of a stream that do not show their faces, and adds sightings
// that have a body alone. Only photos near their encounters are read. With `across_events` a body may lead into an
// event where the face never shows, as a new track that shares its identity with the one that it continues.
void carry_by_bodies(Analysis& analysis, std::vector<Companion> companions, const BodyFinder& finder,
                     bool across_events);

}  // namespace egotrack
