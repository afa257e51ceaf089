#include "egotrack/events/energy.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace egotrack {
namespace {

constexpr double kTieDistance = 0.5;  // The tie between two frames this far apart is 1/e of the strongest.

// The squared distance is the negative log-likelihood, but for a constant, of a Gaussian about the group's mean.
std::vector<double> misfit_to(const Scenes& scenes, FrameRange group) {
  const std::vector<float> mean = scenes.mean(group);
  std::vector<double> misfit(scenes.size());
  for (int frame = 0; frame < scenes.size(); ++frame) misfit[frame] = squared_distance(scenes[frame], mean);
  return misfit;
}

// A boundary pays for every tie that it cuts.
std::vector<double> boundary_prices(const Scenes& scenes, double smoothness) {
  std::vector<double> price(scenes.size());
  for (int i = 0; i < scenes.size(); ++i) {
    for (int j = i + 1; j <= i + kNeighbours && j < scenes.size(); ++j) {
      const double tie = smoothness * std::exp(-std::sqrt(squared_distance(scenes[i], scenes[j])) / kTieDistance);
      for (int boundary = i + 1; boundary <= j; ++boundary) price[boundary] += tie;
    }
  }
  return price;
}

// The cheapest labelling so far that ends in a certain way, and where its last run begins.
struct Ending {
  double energy = std::numeric_limits<double>::infinity();
  int run_begin = 0;
};

}  // namespace

Energy join(const Scenes& scenes, std::span<const int> cluster_boundaries, std::span<const int> adwin_boundaries,
            const EventOptions& options) {
  Energy energy{.price = boundary_prices(scenes, options.smoothness)};
  const std::vector<FrameRange> segments = ranges_between(adwin_boundaries, scenes.size());
  for (const FrameRange cluster : ranges_between(cluster_boundaries, scenes.size())) {
    const std::vector<double> to_cluster = misfit_to(scenes, cluster);
    for (const FrameRange segment : segments) {
      if (segment.end <= cluster.begin || cluster.end <= segment.begin) continue;
      std::vector<double>& misfit = energy.misfit.emplace_back(misfit_to(scenes, segment));
      for (int frame = 0; frame < scenes.size(); ++frame)
        misfit[frame] = std::lerp(to_cluster[frame], misfit[frame], options.adwin_share);
    }
  }
  return energy;
}

std::vector<int> minimise(const Energy& energy) {
  const int frames = static_cast<int>(energy.price.size());
  std::vector<Ending> with_label(energy.misfit.size());
  std::vector<Ending> before(frames + 1);  // For each frame, of the frames before it.
  for (int end = kNeighbours; end <= frames; ++end) {
    const int begin = end - kNeighbours;
    const double opening = begin == 0 ? 0 : before[begin].energy + energy.price[begin];
    for (std::size_t label = 0; label < with_label.size(); ++label) {
      const std::vector<double>& misfit = energy.misfit[label];
      const double new_run = std::accumulate(misfit.begin() + begin, misfit.begin() + end, opening);
      Ending& ending = with_label[label];
      ending.energy += misfit[end - 1];
      if (new_run < ending.energy) ending = {new_run, begin};
      if (ending.energy < before[end].energy) before[end] = ending;
    }
  }

  std::vector<int> boundaries;
  for (int begin = before[frames].run_begin; begin > 0; begin = before[begin].run_begin) boundaries.push_back(begin);
  std::ranges::reverse(boundaries);
  return boundaries;
}

}  // namespace egotrack
