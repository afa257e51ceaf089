#include "egotrack/matching/reach.h"

#include <algorithm>

namespace egotrack {

Reach::Reach(const Pyramid& pyramid, std::span<const std::uint8_t> mask) : pyramid_(pyramid) {
  const MapSize grid = pyramid.size(pyramid.top());
  const auto allowed = [&](int x, int y) {
    return grid.contains({x, y}) && (mask.empty() || mask[y * grid.columns + x]);
  };
  for (int y = -1; y <= grid.rows; ++y) {
    std::vector<Run>& runs = windows_.emplace_back();
    for (int x = 0; x < grid.columns; ++x) {
      if (!allowed(x, y - 1) && !allowed(x, y) && !allowed(x, y + 1)) continue;
      if (runs.empty() || runs.back().end < x - 1) runs.push_back({.begin = x - 1});
      runs.back().end = x + 2;
    }
  }
}

void Reach::find(int level, MapPlace offset, int y, std::vector<Run>& runs) const {
  runs.clear();
  const int depth = pyramid_.top() - level, scale = 1 << depth;
  const int row = ((y - offset.y + scale / 2) >> depth) + 1;
  if (row < 0 || row >= windows_.size()) return;
  for (const Run windows : windows_[row]) {
    const Run run{std::max(windows.begin * scale + offset.x, 0),
                  std::min((windows.end - 1) * scale + offset.x + 1, pyramid_.size(level).columns)};
    if (run.begin < run.end) runs.push_back(run);
  }
}

}  // namespace egotrack
