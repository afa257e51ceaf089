#pragma once

#include <vector>

#include "egotrack/events/scenes.h"

namespace egotrack {

// Agglomerative clustering of neighbours in time, by Ward's linkage: joins the two whose union adds the least
// scatter, until that is over `cut`. Returns the first frame of each cluster but the first.
std::vector<int> cluster_boundaries(const Scenes& scenes, double cut);

}  // namespace egotrack
