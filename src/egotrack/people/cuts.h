#pragma once

#include <span>

#include "egotrack/people/linking.h"

namespace egotrack {

// Moves the sightings of each cut into its piece.
void make_cuts(std::span<Analysis> analyses, std::span<const Cut> cuts);
// Gives back the tracks as the tracker made them.
void mend_cuts(std::span<Analysis> analyses, std::span<const Cut> cuts);

}  // namespace egotrack
