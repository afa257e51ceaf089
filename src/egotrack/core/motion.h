#pragma once

#include <cmath>

#include "egotrack/core/box.h"

namespace egotrack {

// How the background moved from one picture to another: a turn and a zoom about the origin, then a shift.
struct Motion {
  double cosine = 1, sine = 0;  // Of the turn, each times the zoom.
  Point shift;

  double zoom() const { return std::hypot(cosine, sine); }

  Point of(Point point) const {
    return {cosine * point.x - sine * point.y + shift.x, sine * point.x + cosine * point.y + shift.y};
  }
  // The box stays upright.
  Box of(const Box& box) const { return Box::around(of(box.centre()), box.width * zoom(), box.height * zoom()); }

  Motion then(const Motion& next) const {
    return {next.cosine * cosine - next.sine * sine, next.sine * cosine + next.cosine * sine, next.of(shift)};
  }
  Motion inverse() const {
    const double square = cosine * cosine + sine * sine;
    const Motion turn_back{cosine / square, -sine / square};
    return {turn_back.cosine, turn_back.sine, turn_back.of(Point{-shift.x, -shift.y})};
  }

  bool operator==(const Motion&) const = default;
};

}  // namespace egotrack
