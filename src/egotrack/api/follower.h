#pragma once

#include <memory>
#include <string>
#include <vector>

#include "egotrack/core/errors.h"
#include "egotrack/follow/followed.h"
#include "egotrack/matching/descriptor.h"

namespace egotrack::api {

struct FollowerSetup {
  std::string learner;  // "neural", "meem" or "struck". Empty takes the best that the models allow.
  std::string models;   // "standard", "bundled" or a folder. Empty takes the default of a new study.
  FollowOptions options;
};

// The loop of `egotrack follow`, for frames that come one at a time. It keeps a reduced picture of those that it needs
// again, so a frame's memory is free once a call returns. Calls from several threads take turns.
class Follower {
 public:
  // Throws UsageError for a box that is tiny or outside the picture, and for an unknown learner.
  Follower(PixelView first, const Box& target, const FollowerSetup& setup = {});
  ~Follower();

  // What became of the next frame, which was taken `elapsed_s` after the first. Throws UsageError if its size is not
  // the first one's, or if time runs backwards.
  Followed update(PixelView frame, double elapsed_s);

  // Of every frame so far, the first included. Later frames can overturn what update() said of an earlier one.
  std::vector<Followed> history() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace egotrack::api
