#pragma once

// The geometry and arithmetic of deep matching that the CPU and the GPU share. All is constexpr, which is what lets
// CUDA kernels call it.
//
// A seed is a tree of quarters. Level 0 holds its patches, and the top level the whole seed; node n's children are
// 4n to 4n + 3: top left, top right, bottom left, bottom right. Each node has a map of how well it fits at each place
// of the picture, and the places are twice as far apart at each level. A parent's map is
//   the sum over children of rectify(the best of the child's 3x3 places around 2 * (place + shift)) * rim weights.
// Rectifying keeps order, so it waits until after pooling, when there are four times fewer values.

#include <array>

#include "egotrack/matching/descriptor.h"

namespace egotrack {

struct MapPlace {
  int x = 0, y = 0;
};

// Of a child from its parent's centre, in the parent's places.
constexpr MapPlace shift_of(int child) { return {(child & 1) * 2 - 1, (child & 2) - 1}; }

struct MapSize {
  int columns = 0, rows = 0;

  constexpr int area() const { return columns * rows; }
  constexpr bool contains(MapPlace at) const { return at.x >= 0 && at.x < columns && at.y >= 0 && at.y < rows; }
};

// The maps of one seed against one picture. Those of level 1 and above are stored, in one array of floats, level after
// level and node after node. Those of level 0 would be twelve times as much, and never are.
class Pyramid {
 public:
  constexpr Pyramid(CellLayout picture, int seed_side) : picture_(picture), top_(seed_side == 64 ? 3 : 2) {}

  constexpr CellLayout picture() const { return picture_; }
  constexpr int top() const { return top_; }
  constexpr int maps(int level) const { return 1 << 2 * (top_ - level); }
  constexpr MapSize size(int level) const { return {(picture_.columns >> level) + 1, (picture_.rows >> level) + 1}; }

  constexpr int start(int level, int node) const {
    int start = node * size(level).area();
    for (int lower = 1; lower < level; ++lower) start += maps(lower) * size(lower).area();
    return start;
  }
  constexpr int floats() const { return start(top_, 1); }

  // Of a node's centre from the seed's, in the places of its level.
  constexpr MapPlace offset(int level, int node) const {
    MapPlace offset;
    for (int up = 0; up < top_ - level; ++up) {
      const MapPlace shift = shift_of(node >> 2 * up);
      offset = {offset.x + shift.x * (2 << up), offset.y + shift.y * (2 << up)};
    }
    return offset;
  }

 private:
  CellLayout picture_;
  int top_;
};

// x^1.4 to within 0.0015 on [0, 1], as the factors of x^5 down to x. It rises throughout, from 0 to 1.
constexpr std::array<float, 5> rectifier() { return {-0.537263F, 1.69685F, -2.151541F, 1.74732F, 0.244634F}; }

constexpr float rectify(float x) {
  constexpr auto factors = rectifier();
  float sum = factors[0] * x;
  for (int i = 1; i < factors.size(); ++i) sum = (sum + factors[i]) * x;
  return sum;
}

// A mean of four children weighs 1/2 along each axis. On a map's rim half of them are outside and count 0, and the
// weight is (1/2) / (1/2)^0.9.
constexpr float kInnerWeight = 0.5F, kRimWeight = 0.933033F;
constexpr float axis_weight(int at, int count) { return at == 0 || at == count - 1 ? kRimWeight : kInnerWeight; }

// A parent's value from its children's, pooled and rectified. The order of the additions is part of the result.
constexpr float join(float top_left, float top_right, float bottom_left, float bottom_right, MapPlace at,
                     MapSize size) {
  return ((top_left + top_right) + (bottom_left + bottom_right)) *
         (axis_weight(at.x, size.columns) * axis_weight(at.y, size.rows));
}

}  // namespace egotrack
