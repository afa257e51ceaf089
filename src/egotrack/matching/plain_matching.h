#pragma once

// Deep matching as its papers state it, in floats and with every map stored. The kernels are tested against it, so it
// shares no code with them.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "egotrack/matching/test_pictures.h"

namespace egotrack::plain {

struct Map {
  int columns = 0, rows = 0;
  std::vector<float> values;

  template <class Value>
  Map(int columns, int rows, Value value) : columns(columns), rows(rows) {
    for (int i = 0; i < columns * rows; ++i) values.push_back(static_cast<float>(value(i % columns, i / columns)));
  }

  bool contains(int x, int y) const { return x >= 0 && x < columns && y >= 0 && y < rows; }
  // The edge is repeated.
  float operator()(int x, int y) const {
    return values[std::clamp(y, 0, rows - 1) * columns + std::clamp(x, 0, columns - 1)];
  }
};

inline Map blur(const Map& in) {
  const auto pass = [](const Map& map, int dx, int dy) {
    return Map(map.columns, map.rows, [&](int x, int y) {
      const auto at = [&](int i) { return map(x + i * dx, y + i * dy); };
      return (135 * at(-2) + 607 * at(-1) + 1000 * at(0) + 607 * at(1) + 135 * at(2)) / 2484;
    });
  };
  return pass(pass(in, 1, 0), 0, 1);
}

using Channels = std::vector<Map>;

inline Channels describe(const test::Picture& picture) {
  const int width = picture.width, height = picture.height;
  const Map grey = blur(Map(width, height, [&](int x, int y) {
    const std::uint8_t* pixel = &picture.bgr[3 * (y * width + x)];
    return (pixel[0] + pixel[1] + pixel[2]) / 3.0;
  }));
  Channels channels;
  for (int direction = 0; direction < 8; ++direction) {
    const double cosine = std::cos(direction * std::numbers::pi / 4), sine = std::sin(direction * std::numbers::pi / 4);
    const Map rise = blur(Map(width, height, [&](int x, int y) {
      return std::max(0.0, (grey(x + 1, y) - grey(x - 1, y)) * cosine + (grey(x, y + 1) - grey(x, y - 1)) * sine);
    }));
    const Map full = blur(Map(width, height, [&](int x, int y) { return 2 / (1 + std::exp(-0.2 * rise(x, y))) - 1; }));
    channels.emplace_back(width / 2, height / 2, [&](int x, int y) {
      return (full(2 * x, 2 * y) + full(2 * x + 1, 2 * y) + full(2 * x, 2 * y + 1) + full(2 * x + 1, 2 * y + 1)) / 4;
    });
  }
  channels.emplace_back(width / 2, height / 2, [](int /*x*/, int /*y*/) { return 0.3; });
  return channels;
}

inline double cosine(const Channels& a, int a_left, int a_top, const Channels& b, int b_left, int b_top) {
  double ab = 0, aa = 0, bb = 0;
  for (std::size_t channel = 0; channel < a.size(); ++channel) {
    for (int i = 0; i < 16; ++i) {
      const double u = a[channel](a_left + i % 4, a_top + i / 4), v = b[channel](b_left + i % 4, b_top + i / 4);
      ab += u * v, aa += u * u, bb += v * v;
    }
  }
  return ab / std::sqrt(aa * bb);
}

inline Map pool(const Map& in) {
  return {(in.columns + 1) / 2, (in.rows + 1) / 2, [&](int x, int y) {
            float best = 0;
            for (int i = 0; i < 9; ++i) best = std::max(best, in(2 * x + i % 3 - 1, 2 * y + i / 3 - 1));
            return best;
          }};
}

// How well a square of the source fits at each place of the target. Its corner and side are in cells.
inline Map match(const Channels& source, int left, int top, int side, const Channels& target) {
  if (side == 4) {
    return {target[0].columns + 1, target[0].rows + 1,
            [&](int x, int y) { return std::pow(cosine(source, left, top, target, x - 2, y - 2), 1.4); }};
  }
  std::vector<Map> children;
  children.reserve(4);
  const int half = side / 2;
  for (int i = 0; i < 4; ++i)
    children.push_back(pool(match(source, left + i % 2 * half, top + i / 2 * half, half, target)));
  return {children[0].columns, children[0].rows, [&](int x, int y) {
            double sum = 0, inside = 0;
            for (int i = 0; i < 4; ++i) {
              const int child_x = x + (i % 2 == 0 ? -1 : 1), child_y = y + (i < 2 ? -1 : 1);
              if (children[i].contains(child_x, child_y)) sum += children[i](child_x, child_y), ++inside;
            }
            return inside > 0 ? std::pow(sum / 4 / std::pow(inside / 4, 0.9), 1.4) : 0;
          }};
}

}  // namespace egotrack::plain
