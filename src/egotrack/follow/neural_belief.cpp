#include "egotrack/follow/neural_belief.h"

#include <utility>

namespace egotrack {
namespace {

constexpr double kSeldom = 0.3, kNearlyAlways = 0.8;  // Shares of the checks at which the detector finds the target,
constexpr double kDetectionRateStep = 0.1;            // and how fast that share moves.
constexpr double kFreshS = 1, kMaxDoubtS = 1, kMaxTangleS = 4, kLongAwayS = 8, kMaxUndetectedS = 2;
constexpr int kOftenDetected = 6;

}  // namespace

bool Belief::long_away() const { return now_s_ - trusted_s_ > kLongAwayS; }
bool Belief::seldom_detected() const { return detection_rate_ < kSeldom; }
bool Belief::nearly_always_detected() const { return detection_rate_ >= kNearlyAlways; }

Belief::Verdict Belief::judge(const Closely& seen) {
  likeness_ = seen.own.likeness;
  weigh_doubts(seen);
  if ((probation_ && probation_->failed()) || has_slid_off(seen)) return Verdict::lost;
  if (likeness_ >= needed_to_keep(seen)) return confirm(seen);
  const bool may_be =
      (likeness_ > kUnlike || !seen.whole || is_fresh(seen)) && (seen.detected || seen.confidence > kFaint);
  return may_be && lost_s() < kMaxDoubtS ? Verdict::doubted : Verdict::lost;
}

void Belief::weigh_doubts(const Closely& seen) {
  if (seen.crowded) {
    tangled_s_ = now_s_;
  } else if (tangled_s_ && (likeness_ > kCertain || now_s_ - *tangled_s_ > kMaxTangleS)) {
    tangled_s_.reset();
  }
  calm_ = likeness_ > kCertain && seen.neighbours.empty() && !probation_;
  if (!probation_ || !seen.whole || seen.crowded) return;
  probation_->add(likeness_);
  // A long absence brings many strangers, and one who is learned as the target would let in the next.
  if (probation_->passed() && (!long_away() || likeness_ > kCertain)) probation_.reset();
}

// In coloured light a wall can match the clothes, so the memory alone must not hold a box that the detector used to
// find and that VitTrack is unsure of.
bool Belief::has_slid_off(const Closely& seen) {
  if (seen.detected && seen.detected->score >= kWeakDetection) {
    detected_s_ = now_s_;
    ++detections_;
  }
  slid_off_ = detections_ >= kOftenDetected && now_s_ - detected_s_ > kMaxUndetectedS && seen.confidence < kSteady;
  return slid_off_;
}

// At first the memory has little but the box as it was drawn, and says less than a smooth path from that box does.
bool Belief::is_fresh(const Closely& seen) const {
  return now_s_ < kFreshS && seen.confidence > kSteady && !probation_;
}

double Belief::needed_to_keep(const Closely& seen) const {
  if (seen.detected && seen.neighbours.empty() && is_fresh(seen)) return 0;
  if (seen.detected) return kPlausible;
  if (seen.confidence < kFaint) return kCertain;
  return seldom_detected() ? kPlausible : kRegained;
}

Belief::Verdict Belief::confirm(const Closely& seen) {
  // A box that slides off its target takes the memory with it, so one that can be detected is learned only then.
  const bool teaches = seen.placed() || (seen.detected && likeness_ > kRegained) || seldom_detected();
  if (seen.whole && likeness_ > kCertain)
    detection_rate_ = std::lerp(detection_rate_, seen.placed(), kDetectionRateStep);
  recognise();
  return teaches && seen.whole && !seen.crowded ? Verdict::instructive : Verdict::confirmed;
}

void Belief::recognise() {
  recognised_s_ = now_s_;
  if (!probation_) trusted_s_ = now_s_;
}

void Belief::leap() {
  tangled_s_ = now_s_;
  calm_ = false;
}

bool Belief::accepts(double likeness, const Detection* closer) const {
  if (slid_off_ && !(closer && closer->score >= kFairDetection)) return false;
  return likeness >= (closer || seldom_detected() ? kPlausible : kCertain);
}

void Belief::take_up(double likeness, double since_s) {
  probation_.emplace(since_s).add(likeness);
  likeness_ = likeness;
  calm_ = false;
  tangled_s_.reset();
  recognise();
}

std::optional<double> Belief::give_up() {
  const std::optional<Probation> ended = std::exchange(probation_, {});
  return ended && !ended->credible() ? std::optional(ended->since_s()) : std::nullopt;
}

}  // namespace egotrack
