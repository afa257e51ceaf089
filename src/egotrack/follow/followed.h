#pragma once

#include "egotrack/core/box.h"

namespace egotrack {

// The three ideas of Nigam and Rameshan's EgoTracker. With all of them off, a learner runs as its own authors ran it.
struct FollowOptions {
  bool gate = true;   // A low score stops the learning and reports the target absent. Off, it is never absent.
  bool scale = true;  // The box changes size, by optical flow, and a lost target is sought at several sizes.
  bool steer = true;  // The search follows the head's motion, and widens while the target is lost.
};

enum class FollowState {
  learning,  // Present, and learned from.
  holding,   // Present, with too low a score to learn from.
  absent,
};

inline const char* name_of(FollowState state) {
  return state == FollowState::absent ? "absent" : state == FollowState::holding ? "holding" : "learning";
}

// What became of one frame.
struct Followed {
  FollowState state = FollowState::absent;
  Box box;               // Clipped to the picture. Empty when absent.
  float score = 0;       // The learner's own, of the best place.
  float confidence = 0;  // 0 to 1: that score as a share of the usual one.
  int support_vectors = 0;
};

}  // namespace egotrack
