#pragma once

#include <cmath>

#include "egotrack/follow/learner.h"

namespace egotrack {

// The least wait between two turns of a chore. Asking for frames too bounds the cost of a frame at low frame rates.
struct Pace {
  double seconds;
  int frames;
};

// Work that is done now and then.
class Chore {
 public:
  bool is_due(const View& view, Pace pace) const {
    return std::abs(view.elapsed_s - done_s_) >= pace.seconds && std::abs(view.frame - done_frame_) >= pace.frames;
  }
  // Whether it is due. If so, it counts as done.
  bool take_turn(const View& view, Pace pace) {
    if (!is_due(view, pace)) return false;
    done(view);
    return true;
  }
  void done(const View& view) { done_s_ = view.elapsed_s, done_frame_ = view.frame; }

 private:
  double done_s_ = -HUGE_VAL;
  int done_frame_ = -1000;
};

}  // namespace egotrack
