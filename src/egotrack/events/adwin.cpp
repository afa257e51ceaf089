#include "egotrack/events/adwin.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace egotrack {
namespace {

constexpr int kFirstWindow = 5;
constexpr int kLongestWindow = 150;      // Older frames leave without a boundary, which bounds the work for each frame.
constexpr double kLeastVariance = 1e-6;  // Among identical frames, rounding is not a change.

// The split whose two means are furthest apart, if that is beyond the bound.
std::optional<int> significant_split(const Scenes& scenes, FrameRange window, double delta) {
  if (window.size() < 2) return std::nullopt;
  const double variance = std::max(scenes.scatter(window) / (window.size() - 1), kLeastVariance);
  double bound = variance * std::log(window.size() / delta);
  std::optional<int> best;
  for (int split = window.begin + 1; split < window.end; ++split) {
    if (const double separation = scenes.separation(window, split); separation > bound) {
      bound = separation;
      best = split;
    }
  }
  return best;
}

}  // namespace

std::vector<int> adwin_boundaries(const Scenes& scenes, double delta) {
  std::vector<int> boundaries;
  for (FrameRange window{0, kFirstWindow}; window.end <= scenes.size(); ++window.end) {
    window.begin = std::max(window.begin, window.end - kLongestWindow);
    const int begin = window.begin;
    while (const std::optional<int> split = significant_split(scenes, window, delta)) window.begin = *split;
    if (window.begin != begin) boundaries.push_back(window.begin);
  }
  return boundaries;
}

}  // namespace egotrack
