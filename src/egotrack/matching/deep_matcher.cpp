#include "egotrack/matching/deep_matcher.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "egotrack/core/errors.h"
#include "egotrack/matching/back_end.h"

namespace egotrack {
namespace {

void check(const Descriptor& picture, const Query& query) {
  if (picture.cells.empty()) throw std::invalid_argument("a search needs a picture from describe");
  if (!query.seed || query.seed->patches.empty()) throw std::invalid_argument("a query needs a seed from cut_seed");
  if (query.peaks < 1) throw std::invalid_argument("peaks must be positive, got " + std::to_string(query.peaks));
  const WindowGrid grid = window_grid(picture.width, picture.height, query.seed->side);
  if (!query.mask.empty() && query.mask.size() != grid.columns * grid.rows) {
    throw std::invalid_argument("a mask needs a byte for each of " + std::to_string(grid.columns * grid.rows) +
                                " windows, got " + std::to_string(query.mask.size()));
  }
}

int most_peaks(MapSize windows) {
  return (windows.columns / (kPeakRadius + 1) + 1) * (windows.rows / (kPeakRadius + 1) + 1);
}

// Fits q = centre + size * p by least squares.
Peak peak_of(const Trace& trace, int step) {
  Peak peak{.score = std::min(rectify(trace.fit), 1.F),
            .centre = {static_cast<double>(trace.window.x * step), static_cast<double>(trace.window.y * step)}};
  const auto& [count, p, q, p_dot_p, p_dot_q] = trace.landings;
  if (count == 0) return peak;
  const double spread = count * p_dot_p - (p.x * p.x + p.y * p.y);
  if (spread > 0) peak.size = (count * p_dot_q - (p.x * q.x + p.y * q.y)) / spread;
  constexpr double pixels_a_cell = 2;
  peak.centre.x += pixels_a_cell * (q.x - peak.size * p.x) / count;
  peak.centre.y += pixels_a_cell * (q.y - peak.size * p.y) / count;
  return peak;
}

}  // namespace

WindowGrid window_grid(int picture_width, int picture_height, int seed_side) {
  const Pyramid pyramid({picture_width / 2, picture_height / 2}, seed_side);
  const MapSize windows = pyramid.size(pyramid.top());
  return {windows.columns, windows.rows, seed_side / 4};
}

std::vector<std::vector<Peak>> BackEnd::search(const Descriptor& picture, std::span<const Query> queries) const {
  for (const Query& query : queries) check(picture, query);
  std::vector<std::vector<Peak>> peaks(queries.size());
  for (const int side : {64, 32}) {
    const Pyramid pyramid(picture.layout, side);
    std::vector<Query> batch;
    std::vector<std::vector<Peak>*> answers;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const Query& query = queries[i];
      if (query.seed->side != side) continue;
      batch.push_back({query.seed, query.mask, std::min(query.peaks, most_peaks(pyramid.size(pyramid.top())))});
      answers.push_back(&peaks[i]);
    }
    if (batch.empty()) continue;
    const auto traces = trace(picture, pyramid, batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (const Trace& found : traces[i]) answers[i]->push_back(peak_of(found, side / 4));
    }
  }
  return peaks;
}

std::unique_ptr<DeepMatcher> make_deep_matcher(Device device) {
  if (device == Device::cpu) return make_cpu_matcher();
#ifdef EGOTRACK_CUDA
  return make_cuda_matcher();
#else
  throw Error("--device cuda: this egotrack was built without CUDA. Build it with nvcc on PATH, or use --device cpu");
#endif
}

}  // namespace egotrack
