#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/follow/followed.h"
#include "egotrack/follow/learners.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/motion/camera_motion.h"

namespace egotrack {

struct Target {
  int frame = 0;  // Following starts here, and goes both ways.
  Box box;
};

// Follows one target in one direction, a frame at a time. It writes what becomes of each frame in `results`, where it
// may also revise the frames before. It keeps references to `frames` and `results`.
class Pursuit {
 public:
  // The box lies within the picture, which has `full_size`.
  Pursuit(const FrameSource& frames, cv::Size full_size, const Target& target, std::unique_ptr<Learner> learner,
          const FollowOptions& options, std::vector<Followed>& results);
  ~Pursuit();

  // `elapsed_s` counts from the target's frame. A damaged frame is passed over.
  void follow_into(int frame, double elapsed_s);

 private:
  class Loop;

  const FrameSource& frames_;
  std::unique_ptr<Learner> learner_;
  int long_side_;
  std::unique_ptr<Loop> loop_;
  std::optional<MotionPicture> before_;  // Empty unless the head's motion steers the search.
};

// The name of the best learner that the models allow.
std::string best_learner(const ModelSet& models);

// One entry for each frame of the recording. A damaged frame counts as one without the target. The box must overlap
// its picture, and is clipped to it.
std::vector<Followed> follow_target(const Recording& recording, const FrameSource& frames, const Target& target,
                                    const LearnerMaker& make_learner, const FollowOptions& options = {},
                                    const Progress& progress = no_progress);

}  // namespace egotrack
