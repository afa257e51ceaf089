#pragma once

#include <optional>

#include "egotrack/follow/neural_belief.h"
#include "egotrack/follow/neural_lookout.h"

namespace egotrack {

// Compares what is in a frame with the memory of the target, and keeps that memory.
class Examiner {
 public:
  static constexpr int kMaxLooks = 4;  // At other people, in one frame.

  Examiner(const Senses& senses, Lookout& lookout) : senses_(&senses), lookout_(&lookout) {}

  // Remembers the target, the background beside it and the strangers about it.
  void start(const View& view, const Box& target);

  Examined examine(const View& view, const Detection& seen) const;
  // The place that VitTrack has followed to, and who is beside it.
  Closely look_closely(const View& view, const VitTrack::Match& match, const Belief& belief);
  // Looks at some of the others in the frame, and gives one who is clearly more like the target than what is being
  // followed. Those who are clearly less so are remembered as strangers.
  std::optional<Examined> best_of_others(const View& view, const Closely& seen, const Belief& belief);

  TargetMemory memory;

 private:
  Examined examine_undoubted(const View& view, const Detection& seen);

  const Senses* senses_;
  Lookout* lookout_;
  Chore meeting_, census_, face_lessons_;
};

}  // namespace egotrack
