#pragma once

#include <span>
#include <vector>

#include "egotrack/events/events.h"
#include "egotrack/events/scenes.h"

namespace egotrack {

// How many frames on each side a frame is tied to, and so the length of the shortest event: with no shorter run, no
// tie spans two boundaries, and each boundary has a price of its own.
inline constexpr int kNeighbours = 5;

// The energy of a labelling is the sum of its frames' misfits and its boundaries' prices.
struct Energy {
  std::vector<std::vector<double>> misfit;  // For each label, of each frame.
  std::vector<double> price;                // Of a boundary just before each frame.
};

// R-clustering's energy. Its labels are the pairs of a cluster and an ADWIN segment that share a frame.
Energy join(const Scenes& scenes, std::span<const int> cluster_boundaries, std::span<const int> adwin_boundaries,
            const EventOptions& options);

// The boundaries of the labelling with the least energy, of all whose runs are at least `neighbours` long.
std::vector<int> minimise(const Energy& energy);

}  // namespace egotrack
