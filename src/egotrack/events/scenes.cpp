#include "egotrack/events/scenes.h"

#include <functional>
#include <numeric>
#include <utility>

namespace egotrack {

double squared_distance(Scene a, Scene b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return (x - y) * (x - y); });
}

Scenes::Scenes(std::span<const Scene> scenes)
    : scenes_(scenes), length_(scenes.empty() ? 0 : scenes[0].size()), sums_(length_), squared_norm_sums_{0} {
  sums_.reserve((scenes.size() + 1) * length_);
  for (const Scene scene : scenes) {
    double squared_norm = 0;
    for (const double value : scene) {
      sums_.push_back(sums_[sums_.size() - length_] + value);
      squared_norm += value * value;
    }
    squared_norm_sums_.push_back(squared_norm_sums_.back() + squared_norm);
  }
}

std::vector<float> Scenes::mean(FrameRange range) const {
  const double *first = sum_before(range.begin), *last = sum_before(range.end);
  std::vector<float> result(length_);
  for (std::size_t i = 0; i < length_; ++i) result[i] = (last[i] - first[i]) / range.size();
  return result;
}

double Scenes::scatter(FrameRange range) const {
  const double *first = sum_before(range.begin), *last = sum_before(range.end);
  double squared_sum = 0;
  for (std::size_t i = 0; i < length_; ++i) squared_sum += (last[i] - first[i]) * (last[i] - first[i]);
  return squared_norm_sums_[range.end] - squared_norm_sums_[range.begin] - squared_sum / range.size();
}

double Scenes::separation(FrameRange range, int split) const {
  const double *first = sum_before(range.begin), *middle = sum_before(split), *last = sum_before(range.end);
  const double older = split - range.begin, newer = range.end - split;
  double squared_gap = 0;  // Between the two means, times (older * newer)^2.
  for (std::size_t i = 0; i < length_; ++i) {
    const double gap = (middle[i] - first[i]) * newer - (last[i] - middle[i]) * older;
    squared_gap += gap * gap;
  }
  return squared_gap / (older * newer * range.size());
}

std::vector<FrameRange> ranges_between(std::span<const int> boundaries, int end) {
  std::vector<FrameRange> ranges;
  int begin = 0;
  for (const int boundary : boundaries) ranges.push_back({std::exchange(begin, boundary), boundary});
  if (begin < end) ranges.push_back({begin, end});
  return ranges;
}

}  // namespace egotrack
