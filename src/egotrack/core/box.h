#pragma once

#include <algorithm>
#include <cmath>

namespace egotrack {

struct Point {
  double x = 0, y = 0;

  bool operator==(const Point&) const = default;
};

// In 0-based pixels of the upright, full-size picture, unless a name says otherwise.
struct Box {
  double left = 0, top = 0, width = 0, height = 0;

  static Box around(Point centre, double width, double height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
  }

  static Box whole(double width, double height) { return {0, 0, width, height}; }

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  double area() const { return width * height; }
  double side() const { return std::sqrt(area()); }  // Of the square with the same area.
  Point centre() const { return {left + width / 2, top + height / 2}; }
  bool empty() const { return !(width > 0 && height > 0); }

  // The same place in a picture that is `factor` times as large.
  Box scaled(double factor) const { return {left * factor, top * factor, width * factor, height * factor}; }
  // A larger or smaller box about the same centre.
  Box grown(double factor) const { return around(centre(), width * factor, height * factor); }

  bool operator==(const Box&) const = default;
};

inline Box intersection(const Box& a, const Box& b) {
  const double left = std::max(a.left, b.left), top = std::max(a.top, b.top);
  return {left, top, std::max(std::min(a.right(), b.right()) - left, 0.0),
          std::max(std::min(a.bottom(), b.bottom()) - top, 0.0)};
}

// From `a` at a share of 0 to `b` at 1.
inline Box between(const Box& a, const Box& b, double share) {
  return {std::lerp(a.left, b.left, share), std::lerp(a.top, b.top, share), std::lerp(a.width, b.width, share),
          std::lerp(a.height, b.height, share)};
}

inline double iou(const Box& a, const Box& b) {
  const double shared = intersection(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

}  // namespace egotrack
