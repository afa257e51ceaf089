#pragma once

#include "egotrack/core/motion.h"

namespace egotrack::crowd {

// Where something is, and how it moves against the background. Time may run either way: it counts only its passing.
class Course {
 public:
  explicit Course(const Box& box) : box_(box) {}

  // May reach outside the picture.
  const Box& box() const { return box_; }
  double unseen_s() const { return unseen_s_; }
  // How long it has been followed, up to its last detection. The speed is a guess while this is short.
  double followed_s() const { return followed_s_; }
  // How far the camera's motion has carried it since then, in pixels.
  double carried() const { return carried_; }

  void advance(const Motion& camera, double seconds);
  void correct(const Box& detected, const Box& picture);

 private:
  Box box_;
  Point velocity_;  // In pixels a second.
  double unseen_s_ = 0, followed_s_ = 0, carried_ = 0;
};

// The detector's box ends at the picture's edge. This gives it back the size that is expected of it.
Box uncut(const Box& detected, const Box& expected, const Box& picture);

}  // namespace egotrack::crowd
