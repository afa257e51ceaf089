#pragma once

#include <optional>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/follow/neural_memory.h"
#include "egotrack/follow/neural_verdicts.h"

namespace egotrack {

struct Examined {
  Look look;
  double likeness = 0;
};

// What the detector and the embedders make of the place that VitTrack has followed to.
struct Closely {
  float confidence = 0;  // VitTrack's.
  std::optional<Detection> detected;
  Examined own;
  std::vector<Detection> neighbours;
  bool crowded = false;  // One of them covers part of it.
  bool whole = false;    // It is in the picture.

  bool placed() const { return detected && detected->score >= kFairDetection; }
};

// How far the box that is being followed is believed to be the target. It sees no pixels.
class Belief {
 public:
  enum class Verdict { lost, doubted, confirmed, instructive };  // The last is confirmed, and fit to learn from.

  explicit Belief(bool detectable = false) : detection_rate_(detectable ? 1 : 0) {}

  // Call once a frame, before anything else.
  void advance(double time_s) { now_s_ = time_s; }

  Verdict judge(const Closely& seen);
  // The box has leapt to something that looks like the target.
  void leap();
  // Whether a find is good enough after a closer look, in which the detector may have missed it.
  bool accepts(double likeness, const Detection* closer) const;
  // Such a find is followed from now on, and has been since that time.
  void take_up(double likeness, double since_s);
  // Gives the time since when the box was followed without good reason, if it was.
  std::optional<double> give_up();

  double likeness() const { return likeness_; }  // At the last check.
  bool calm() const { return calm_; }            // The last check left no doubt, and nobody was close.
  bool on_probation() const { return probation_.has_value(); }
  bool settled() const { return !probation_ && !tangled_s_; }
  double lost_s() const { return now_s_ - recognised_s_; }
  bool long_away() const;
  bool seldom_detected() const;
  bool nearly_always_detected() const;

 private:
  void weigh_doubts(const Closely& seen);
  bool has_slid_off(const Closely& seen);
  bool is_fresh(const Closely& seen) const;
  double needed_to_keep(const Closely& seen) const;
  Verdict confirm(const Closely& seen);
  void recognise();

  double now_s_ = 0;
  double likeness_ = 1;
  bool calm_ = false;
  double recognised_s_ = 0;
  double trusted_s_ = 0;   // When it was last recognised and not on probation.
  double detection_rate_;  // The share of recent checks at which the detector found the target.
  double detected_s_ = 0;
  int detections_ = 0;
  bool slid_off_ = false;  // Only the detector can then find it again.
  // When someone was last in front of the target, if it is still open which of the two is being followed.
  std::optional<double> tangled_s_;
  std::optional<Probation> probation_;
};

}  // namespace egotrack
