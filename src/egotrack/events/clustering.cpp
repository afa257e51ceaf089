#include "egotrack/events/clustering.h"

#include <algorithm>

namespace egotrack {

std::vector<int> cluster_boundaries(const Scenes& scenes, double cut) {
  struct Boundary {
    int frame;
    double separation;  // Of the clusters on its two sides.
  };
  std::vector<Boundary> boundaries;
  const auto measure = [&](std::size_t i) {
    const int begin = i == 0 ? 0 : boundaries[i - 1].frame;
    const int end = i + 1 == boundaries.size() ? scenes.size() : boundaries[i + 1].frame;
    boundaries[i].separation = scenes.separation({begin, end}, boundaries[i].frame);
  };
  for (int frame = 1; frame < scenes.size(); ++frame) boundaries.push_back({frame});
  for (std::size_t i = 0; i < boundaries.size(); ++i) measure(i);

  while (!boundaries.empty()) {
    const auto weakest = std::ranges::min_element(boundaries, {}, &Boundary::separation);
    if (weakest->separation > cut) break;
    const std::size_t next = weakest - boundaries.begin();
    boundaries.erase(weakest);
    if (next > 0) measure(next - 1);
    if (next < boundaries.size()) measure(next);
  }

  std::vector<int> frames(boundaries.size());
  std::ranges::transform(boundaries, frames.begin(), &Boundary::frame);
  return frames;
}

}  // namespace egotrack
