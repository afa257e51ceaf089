#pragma once

// Generated pictures and searches, for this folder's tests and benchmarks.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "egotrack/matching/deep_matcher.h"

namespace egotrack::test {

struct Picture {
  int width = 0, height = 0;
  std::vector<std::uint8_t> bgr;

  // `brightness(x, y)` is 10 to 245, and the colours differ a little from it.
  template <class Brightness>
  static Picture drawn(int width, int height, const Brightness& brightness) {
    Picture picture{width, height};
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const int grey = static_cast<int>(brightness(x, y));
        for (const int tint : {-7, 2, 5}) picture.bgr.push_back(static_cast<std::uint8_t>(grey + tint));
      }
    }
    return picture;
  }

  PixelView view() const { return {bgr.data(), width, height, static_cast<std::size_t>(3 * width)}; }
};

inline Picture flat(int width, int height) {
  return Picture::drawn(width, height, [](int /*x*/, int /*y*/) { return 90; });
}

// The strongest rises there can be, in all directions at once.
inline Picture harsh(int width, int height) {
  return Picture::drawn(width, height, [](int x, int y) { return (x / 3 + y / 3) % 2 == 0 ? 10 : 245; });
}

// An endless landscape of brightness from 20 to 200, with slopes, edges and plains. Each number gives another.
class Scenery {
 public:
  explicit Scenery(unsigned number) : heights_(kSide * kSide) {
    std::mt19937 random(number);
    for (float& height : heights_) height = static_cast<float>(random() % 2001) / 1000 - 1;
  }

  double operator()(double x, double y) const {
    const double relief = noise(x / 31, y / 31) + 0.7 * noise(y / 13, x / 13) + 0.3 * noise(x / 5.3 + 9, y / 5.3);
    return 110 + 90 * std::clamp(relief, -1.0, 1.0);
  }

  Picture picture(int width, int height) const { return Picture::drawn(width, height, *this); }

 private:
  static constexpr int kSide = 256;

  double noise(double x, double y) const {
    const int left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
    const auto at = [&](int column, int row) { return heights_[(row & (kSide - 1)) * kSide + (column & (kSide - 1))]; };
    const auto along = [&](int row) { return at(left, row) + (x - left) * (at(left + 1, row) - at(left, row)); };
    return along(top) + (y - top) * (along(top + 1) - along(top));
  }

  std::vector<float> heights_;
};

// Allows about one window in `rarity`.
inline std::vector<std::uint8_t> random_mask(WindowGrid grid, unsigned rarity, std::mt19937& random) {
  std::vector<std::uint8_t> mask(grid.columns * grid.rows);
  for (std::uint8_t& allowed : mask) allowed = random() % rarity == 0;
  return mask;
}

// Every window's peak, row by row, each from a query whose mask allows it alone.
inline std::vector<Peak> every_window(const DeepMatcher& matcher, const Descriptor& picture, const Seed& seed) {
  const WindowGrid grid = window_grid(picture.width, picture.height, seed.side);
  const int count = grid.columns * grid.rows;
  std::vector<std::uint8_t> sliding(2 * count);
  sliding[count] = 1;
  std::vector<Query> queries;
  queries.reserve(count);
  for (int window = 0; window < count; ++window) {
    queries.push_back({&seed, std::span(sliding).subspan(count - window, count)});
  }
  std::vector<Peak> peaks;
  for (const auto& found : matcher.search(picture, queries)) peaks.push_back(found.at(0));
  return peaks;
}

}  // namespace egotrack::test
