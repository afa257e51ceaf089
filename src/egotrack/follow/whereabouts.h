#pragma once

#include "egotrack/follow/ego_tracker.h"
#include "egotrack/follow/learner.h"

namespace egotrack {

// Where the target should be by now, from where it was last seen, its own pace and the turns of the head since.
class Whereabouts {
 public:
  Whereabouts(const Box& picture, const Box& box, const FollowOptions& options);

  void advance(const Motion& motion, double seconds);
  void grow(double factor);
  void seen_at(const Box& box);

  const Box& expected() const { return expected_; }
  // 0 for a box just where the target is expected, and 1 for one that only its looks could speak for.
  double surprise(const Box& box) const;

  // Where to look in this frame. `in_turns` asks for one size and a bounded region, which change from frame to frame.
  WideSearch wide_search(bool in_turns) const;

 private:
  double reach() const;

  Box picture_;
  FollowOptions options_;
  Box expected_;
  cv::Size2d size_;
  Point velocity_;  // Against the background, in pixels a second.
  double unseen_s_ = 0;
  int unseen_frames_ = 0;
  double travel_ = 0;  // How far the camera has carried the box since it was seen.
};

}  // namespace egotrack
