#pragma once

// What the neural learner makes of its networks' scores.

#include "egotrack/core/box.h"

namespace egotrack {

constexpr float kFaint = 0.25F, kUnsteady = 0.35F, kSteady = 0.45F;  // VitTrack's confidences.
constexpr float kWeakDetection = 0.25F, kFairDetection = 0.4F, kStrongDetection = 0.6F;
constexpr double kGone = 0.25, kHalf = 0.5, kWhole = 0.75, kUncut = 0.97;  // Shares of a box that are in the picture.
constexpr double kJumpIou = 0.15, kSameIou = 0.4, kSameCropIou = 0.7;

// Likenesses. A stranger's is 0 or less, and the target's about 1.
constexpr double kUnlike = 0.15;     // Below this, what is being followed is not the target.
constexpr double kPlausible = 0.35;  // Enough for what has been followed without a break.
constexpr double kRegained = 0.6;    // Enough for a lost target, on probation.
constexpr double kCertain = 0.85;
constexpr double kClearlyBetter = 0.15;  // The lead that decides between two people in one frame.

// Less is asked of a find that is where the target should be, and more of one that is not. Time wears that off.
inline double needed_to_regain(const Box& box, const Box& expected, double lost_s) {
  constexpr double kWhereExpected = -0.15, kElsewhere = 0.25, kLastsS = 4, kSidesAtOnce = 0.7, kSidesPerS = 1;
  const Point at = box.centre(), due = expected.centre();
  const double off = std::hypot(at.x - due.x, at.y - due.y) / (expected.side() * (kSidesAtOnce + kSidesPerS * lost_s));
  const double resized = std::log(box.height / expected.height);
  const double surprise = 1 - std::exp(-off * off / 2 - resized * resized);
  return kRegained + std::lerp(kWhereExpected, kElsewhere, surprise) * std::exp(-lost_s / kLastsS);
}

// A find is reported at once, but is not learned from, and can be taken back, until more evidence has come in.
class Probation {
 public:
  explicit Probation(double since_s) : since_s_(since_s) {}

  void add(double likeness) { evidence_ += likeness - kEven; }
  bool failed() const { return evidence_ < -0.3; }
  bool credible() const { return evidence_ >= 0.25; }  // Enough to keep its frames if it is lost before it has passed.
  bool passed() const { return evidence_ > 0.7; }
  double since_s() const { return since_s_; }

 private:
  static constexpr double kEven = 0.45;  // This likeness speaks neither for a find nor against it.

  double since_s_, evidence_ = 0;
};

}  // namespace egotrack
