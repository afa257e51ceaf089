#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/core/target.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/study/study.h"

namespace egotrack {

// Pass 1 of a video in which only targets are sought: what events need, and no detections. It notes that of the frames
// that are read through it, so following costs no second decoding.
class Glances : public FrameSource {
 public:
  Glances(const Recording& recording, const FrameSource& frames);

  Picture read(int frame, int long_side) const override;

  // One for each frame. It reads first those that it needs and has not seen. One with a target is usable.
  std::vector<ObservedFrame> observed(std::span<const FollowedTarget> targets, const Progress& progress) const;

 private:
  const FrameSource& frames_;
  std::vector<bool> due_;  // By frame: whether its scene is described.
  mutable std::mutex mutex_;
  mutable std::vector<Observation> seen_;
};

// Does what such a recording lacks of pass 1, unless it is tracked. With models, a few faces of each target are
// embedded, by which it is known in other recordings.
void observe_targets(Study& study, RecordingId id, const ModelSet* models, const Progress& progress);

}  // namespace egotrack
