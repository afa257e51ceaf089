#include "egotrack/follow/neural.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/follow/neural_lookout.h"
#include "egotrack/follow/neural_pictures.h"
#include "egotrack/follow/neural_trail.h"
#include "egotrack/follow/neural_verdicts.h"
#include "egotrack/models/face_networks.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

constexpr float kFaint = 0.25F, kUnsteady = 0.35F, kSteady = 0.45F;  // VitTrack's confidences.
constexpr float kWeakDetection = 0.25F, kFairDetection = 0.4F, kStrongDetection = 0.6F;
constexpr double kDetectorWeight = 0.6;               // Of a strong detection's box, against VitTrack's.
constexpr double kSeldom = 0.3, kNearlyAlways = 0.8;  // Shares of the checks at which the detector finds the target,
constexpr double kDetectionRateStep = 0.1;            // and how fast that share moves.
constexpr double kGone = 0.25, kHalf = 0.5, kWhole = 0.75, kUncut = 0.97;  // Shares of a box that are in the picture.
constexpr double kJumpIou = 0.15, kSameIou = 0.4, kSameCropIou = 0.7;
constexpr double kCovering = 0.3, kMostlyOne = 0.5;  // Overlaps of two people's boxes.
constexpr double kSmoothCredit = 0.6;
constexpr double kSmallestSide = 4;
constexpr double kMaxDoubtS = 1, kSettlingS = 5, kFreshlyLostS = 3, kMaxTangleS = 4, kLongAwayS = 8;
constexpr double kMaxUndetectedS = 2;
constexpr int kOftenDetected = 6;
constexpr int kMaxLooks = 4;  // At other people, in one frame.

constexpr Pace kAlarmedCheck{0.09, 2}, kCheck{0.19, 2}, kCalmCheck{0.3, 3}, kBackwardCheck{0.12, 2};
constexpr Pace kNeighbours{0.5, 6}, kCensus{2, 24}, kProbationCensus{0.5, 6}, kFaceLesson{1, 15}, kScan{0, 3};

// The share of the smaller box that the other covers.
double overlap(const Box& a, const Box& b) { return intersection(a, b).area() / std::min(a.area(), b.area()); }

// Whether the other is near enough to the camera to hide the target, or to be taken for it.
bool is_level_with(const Box& other, const Box& target) {
  return other.height > 0.6 * target.height && other.bottom() > target.bottom() - target.height / 4;
}

std::vector<Detection> apart_from(const Box& target, std::vector<Detection> people, int limit) {
  std::erase_if(people, [&](const Detection& one) {
    return one.score < kWeakDetection || overlap(one.box, target) > kMostlyOne;
  });
  people.resize(std::min<int>(people.size(), limit));
  return people;
}

class Neural : public Learner {
 public:
  explicit Neural(const ModelSet& models)
      : narrow_(models, VitTrack::Reach::narrow), wide_(models, VitTrack::Reach::wide), senses_(models) {}

  int long_side(cv::Size full_size, const Box& target) const override {
    constexpr double kUsualSide = 640, kTargetSide = 64;
    const double full = std::max(full_size.width, full_size.height);
    return std::min(std::max(kTargetSide * full / target.side(), kUsualSide), full);
  }
  bool finds_scale() const override { return true; }
  Thresholds thresholds(float /*usual_score*/) const override { return {}; }  // Each place has its own verdict.
  int support_vectors() const override { return memory_.size(); }

  float start(const View& view, const Box& target) override {
    enter(view);
    senses_.settle_on(picture(), target, true);
    detection_rate_ = senses_.part() == Senses::Part::unknown ? 0 : 1;
    clear_size_ = {target.width, target.height};
    first_pattern_ = pattern_ = VitTrack::pattern_of(picture(), target);
    const std::vector<Detection> around = senses_.detect_around(picture(), target);
    const Detection* detected = detection_at(around, target, kSameIou);
    const Detection seen{.box = target, .landmarks = detected ? detected->landmarks : std::nullopt};
    Look look = senses_.look_at(picture(), seen);
    senses_.add_face(picture(), seen, look);
    memory_.remember(look, view.elapsed_s);

    for (const int side : {-1, 1}) {
      const Box beside{target.left + side * 1.2 * target.width, target.top, target.width, target.height};
      memory_.remember_background(senses_.look_at(picture(), {beside}));
    }
    for (const Detection& other : apart_from(target, lookout_.census(view_, target), 2 * kMaxLooks))
      memory_.remember_stranger(senses_.look_at(picture(), other));
    for (Chore* chore : {&checking_, &census_, &face_lessons_}) chore->done(view);
    return report(target, true).score;
  }

  Place search_near(const View& view, const Box& expected) override {
    enter(view);
    if (visible_share(expected, picture()) < kGone) return lose(expected);
    const VitTrack::Match match = follow(picture(), pattern_, expected);
    if (visible_share(match.box, picture()) < kGone) return lose(match.box);
    if (iou(match.box, expected) < kJumpIou) return after_jump(match, expected);
    const bool alarmed = match.confidence < kSteady || iou(match.box, expected) < kSameIou;
    if (checking_.take_turn(view, alarmed ? kAlarmedCheck : calm_ ? kCalmCheck : kCheck)) return check(match);
    return report(match.box, false);
  }

  Place search_wide(const View& view, const WideSearch& asked) override {
    enter(view);
    WideSearch search = asked;  // A box shrinks as it leaves the picture or is covered.
    search.size = clear_size_;
    search.expected = Box::around(asked.expected.centre(), clear_size_.width, clear_size_.height);
    const double lost_s = view.elapsed_s - recognised_s_;
    std::optional<Examined> best;
    double best_margin = 0;
    for (const Detection& proposed : proposals(search, lost_s)) {
      const Examined examined = examine(proposed);
      const double margin = examined.likeness - needed_to_regain(proposed.box, search.expected, lost_s);
      if (examined.likeness < kUnlike) lookout_.dismiss(view_, proposed.box);
      // The scene may be a new one, whose people show what a stranger now looks like.
      if (long_away() && examined.likeness < kPlausible) memory_.remember_background(examined.look);
      if (margin > best_margin) best = examined, best_margin = margin;
      if (margin > 0 && examined.likeness > kCertain) break;
    }
    const std::optional<Place> place = best ? take_up(*best) : std::nullopt;
    return place.value_or(Place{.box = search.expected, .present = false});
  }

  void learn(const View& view, const Place& place) override {
    const Box visible = intersection(place.box, picture().whole());
    // With the gate off, the loop asks for this whatever the verdict was.
    if (place.present == false) lesson_ = Lesson{senses_.look_at(picture(), {visible}), true};
    if (!lesson_) return;
    if (visible.area() > kUncut * place.box.area()) clear_size_ = {visible.width, visible.height};
    if (lesson_->renews_pattern) pattern_ = VitTrack::pattern_of(picture(), visible);
    if (!probation_ && !tangled_s_) memory_.remember(lesson_->look, view.elapsed_s);
  }

 private:
  struct Examined {
    Look look;
    double likeness = 0;
  };
  struct Lesson {
    Look look;
    bool renews_pattern = false;  // Only a box that the detector placed does, as VitTrack's own would drift.
  };
  // What the detector and the embedders make of the place that VitTrack has followed to.
  struct Closely {
    std::optional<Detection> detected;
    Examined own;
    std::vector<Detection> neighbours;
    bool crowded = false;  // One of them covers part of it.
    bool whole = false;    // It is in the picture.
  };

  const Picture& picture() const { return view_.picture; }

  bool long_away() const { return view_.elapsed_s - trusted_s_ > kLongAwayS; }

  void enter(const View& view) {
    if (view.frame == view_.frame) return;
    view_ = view;
    view_.picture = well_exposed(view.picture);
    trail_.add(view_);
    lookout_.advance(view_);
    lesson_.reset();
  }

  VitTrack::Match follow(const Picture& picture, const VitTrack::Pattern& pattern, const Box& expected) const {
    const Box about = Box::around(intersection(expected, picture.whole()).centre(), expected.width, expected.height);
    VitTrack::Match match = narrow_.find(picture, pattern, about);
    if (match.confidence < kUnsteady)
      match = std::ranges::max(match, wide_.find(picture, first_pattern_, about), {}, &VitTrack::Match::confidence);
    const Box box = Box::around(match.box.centre(), std::max(match.box.width, kSmallestSide),
                                std::max(match.box.height, kSmallestSide));
    return {uncut(box, expected, picture), match.confidence};
  }

  // The face costs more than the clothes, so one that has been followed without doubt is looked at only now and then.
  Examined examine(const Detection& seen, bool undoubted = false) {
    Look look = senses_.look_at(picture(), seen);
    const bool doubted = !undoubted || memory_.likeness(look) < kCertain;
    if ((doubted && memory_.knows_face()) || (undoubted && face_lessons_.take_turn(view_, kFaceLesson)))
      senses_.add_face(picture(), seen, look);
    return {look, memory_.likeness(look)};
  }

  // VitTrack always finds something, so a box that has leapt is believed no more than a find is.
  Place after_jump(const VitTrack::Match& match, const Box& expected) {
    const Box visible = intersection(match.box, picture().whole());
    if (visible_share(expected, picture()) < kWhole || examine({visible}).likeness < kRegained) return lose(match.box);
    tangled_s_ = view_.elapsed_s;
    calm_ = false;
    return report(match.box, false);
  }

  Closely look_closely(const VitTrack::Match& match) {
    const Box visible = intersection(match.box, picture().whole());
    const std::vector<Detection> around = senses_.detect_around(picture(), match.box);
    const Detection* detected = detection_at(around, visible, kSameIou);
    Closely seen{.own = examine(detected ? *detected : Detection{visible}, !probation_ && likeness_ > kPlausible),
                 .whole = visible_share(match.box, picture()) > kWhole};
    if (detected) seen.detected = *detected;
    for (const Detection& one : around) {
      if (&one == detected || one.score < kWeakDetection || !is_level_with(one.box, visible)) continue;
      seen.neighbours.push_back(one);
      seen.crowded = seen.crowded || overlap(one.box, seen.own.look.box) > kCovering;
    }
    // A few pixels say little about clothes, so a small figure that is followed smoothly and alone is given credit.
    if (detected && seen.neighbours.empty() && match.confidence > kSteady)
      seen.own.likeness += kSmoothCredit * (1 - seen.own.look.clothes_quality);
    return seen;
  }

  // Asks the detector and the memory whether VitTrack still has the target.
  Place check(const VitTrack::Match& match) {
    if (senses_.part() == Senses::Part::unknown && view_.elapsed_s < kSettlingS)
      senses_.settle_on(picture(), intersection(match.box, picture().whole()), false);
    const Closely seen = look_closely(match);
    likeness_ = seen.own.likeness;
    if (const auto better = best_of_others(seen.neighbours, seen.own.look.box))
      if (auto place = take_up(*better)) return *place;

    weigh_doubts(seen);
    if ((probation_ && probation_->failed()) || has_slid_off(seen, match.confidence)) return lose(match.box);
    if (likeness_ >= needed_to_keep(seen, match.confidence)) return confirm(match.box, seen);
    const bool may_be = (likeness_ > kUnlike || !seen.whole) && (seen.detected || match.confidence > kFaint);
    return may_be && view_.elapsed_s - recognised_s_ < kMaxDoubtS ? report(match.box, false) : lose(match.box);
  }

  // In coloured light a wall can match the clothes, so the memory alone must not hold a box that the detector used to
  // find and that VitTrack is unsure of.
  bool has_slid_off(const Closely& seen, float confidence) {
    if (seen.detected && seen.detected->score >= kWeakDetection) {
      detected_s_ = view_.elapsed_s;
      ++detections_;
    }
    slid_off_ =
        detections_ >= kOftenDetected && view_.elapsed_s - detected_s_ > kMaxUndetectedS && confidence < kSteady;
    return slid_off_;
  }

  void weigh_doubts(const Closely& seen) {
    if (seen.crowded) {
      tangled_s_ = view_.elapsed_s;
    } else if (tangled_s_ && (likeness_ > kCertain || view_.elapsed_s - *tangled_s_ > kMaxTangleS)) {
      tangled_s_.reset();
    }
    calm_ = likeness_ > kCertain && seen.neighbours.empty() && !probation_;
    if (!probation_ || !seen.whole || seen.crowded) return;
    probation_->add(likeness_);
    // A long absence brings many strangers, and one who is learned as the target would let in the next.
    if (probation_->passed() && (!long_away() || likeness_ > kCertain)) probation_.reset();
  }

  double needed_to_keep(const Closely& seen, float confidence) const {
    if (seen.detected) return kPlausible;
    if (confidence < kFaint) return kCertain;
    return detection_rate_ < kSeldom ? kPlausible : kRegained;
  }

  Place confirm(const Box& followed, const Closely& seen) {
    // A box that slides off its target takes the memory with it, so one that can be detected is learned only then.
    const bool placed = seen.detected && seen.detected->score >= kFairDetection;
    const bool teaches = placed || (seen.detected && likeness_ > kRegained) || detection_rate_ < kSeldom;
    if (teaches && seen.whole && !seen.crowded) lesson_ = Lesson{seen.own.look, placed};
    if (seen.whole && likeness_ > kCertain) detection_rate_ = std::lerp(detection_rate_, placed, kDetectionRateStep);
    if (!seen.detected) return report(followed, true);

    const double weight = kDetectorWeight * ramp(seen.detected->score, kWeakDetection, kStrongDetection);
    const Box box = between(followed, uncut(seen.detected->box, followed, picture()), weight);
    trail_.spread_correction(followed, box);
    return report(box, true);
  }

  // Looks at some of the others in the frame, and gives one who is clearly more like the target than what is being
  // followed. Those who are clearly less so are remembered as strangers.
  std::optional<Examined> best_of_others(const std::vector<Detection>& neighbours, const Box& box) {
    std::vector<Detection> others;
    if (census_.take_turn(view_, probation_ ? kProbationCensus : kCensus)) {
      others = apart_from(box, lookout_.census(view_, box), kMaxLooks - 1);
    } else if (likeness_ < kCertain || (!neighbours.empty() && meeting_.take_turn(view_, kNeighbours))) {
      others = apart_from(box, neighbours, 2);
    }
    for (const Detection& one : others) {
      Examined other = examine(one);
      if (other.likeness > std::max(likeness_ + kClearlyBetter, kRegained)) return other;
      if (likeness_ > std::max(other.likeness + kClearlyBetter, probation_ ? kCertain : kRegained))
        memory_.remember_stranger(other.look);
    }
    return {};
  }

  std::vector<Detection> proposals(const WideSearch& search, double lost_s) {
    std::vector<Detection> found, by_pattern;
    if (senses_.part() != Senses::Part::unknown) found = lookout_.sweep(view_, search, lost_s);
    found.resize(std::min<int>(found.size(), kMaxLooks));
    if (lost_s < kFreshlyLostS && visible_share(search.expected, picture()) > kHalf &&
        checking_.take_turn(view_, kCheck)) {
      by_pattern = lookout_.glance(view_, search.expected, pattern_);
    } else if (detection_rate_ < kSeldom || (detection_rate_ < kNearlyAlways && scanning_.take_turn(view_, kScan))) {
      by_pattern = lookout_.scan(view_, search, first_pattern_);
    }
    for (const Detection& one : by_pattern)
      if (!detection_at(found, one.box, kSameIou)) found.push_back(one);
    return found;
  }

  // Makes a find the target, in this frame and as far back as it can be followed. Gives nothing if a closer look or
  // its past shows it to be someone else.
  std::optional<Place> take_up(Examined find) {
    const std::vector<Detection> around = senses_.detect_around(picture(), find.look.box);
    const Detection* closer = detection_at(around, find.look.box, kSameIou);
    if (closer && iou(closer->box, find.look.box) < kSameCropIou) find = examine(*closer);
    if (find.likeness < (closer || detection_rate_ < kSeldom ? kPlausible : kCertain)) return {};
    if (slid_off_ && !(closer && closer->score >= kFairDetection)) return {};
    const Box box = closer ? closer->box : find.look.box;
    const VitTrack::Pattern pattern = closer ? VitTrack::pattern_of(picture(), box) : pattern_;

    Chore checking_back;
    checking_back.done(view_);
    const auto path = trail_.retrace(box, find.likeness, [&](const View& earlier, const Box& expected) {
      return step_back(earlier.picture, pattern, expected, checking_back.take_turn(earlier, kBackwardCheck));
    });
    if (!path) {
      memory_.remember_stranger(find.look);
      lookout_.dismiss(view_, box);
      return {};
    }
    give_up();
    probation_.emplace(trail_.fill_in(*path)).add(find.likeness);
    pattern_ = pattern;
    likeness_ = find.likeness;
    calm_ = false;
    tangled_s_.reset();
    checking_.done(view_);
    return report(box, true);
  }

  Box step_back(const Picture& earlier, const VitTrack::Pattern& pattern, const Box& expected, bool checks) const {
    if (visible_share(expected, earlier) < kGone) return {};
    const auto [box, confidence] = follow(earlier, pattern, expected);
    if (confidence < kUnsteady || visible_share(box, earlier) < kGone || iou(box, expected) < kSameIou / 2) return {};
    if (checks && visible_share(box, earlier) > kWhole && memory_.likeness(senses_.look_at(earlier, {box})) < kUnlike)
      return {};
    return box;
  }

  // Takes back what was reported without good reason of the box that is being followed.
  void give_up() {
    if (probation_ && !probation_->credible()) trail_.take_back(probation_->since_s());
    trail_.take_back_strays();
    probation_.reset();
  }

  Place lose(const Box& best) {
    give_up();
    return {.box = best, .present = false, .corrections = trail_.take_corrections()};
  }

  Place report(const Box& box, bool recognised) {
    trail_.set(box, recognised ? std::optional(likeness_) : std::nullopt);
    if (recognised) recognised_s_ = view_.elapsed_s;
    if (recognised && !probation_) trusted_s_ = view_.elapsed_s;
    return {box, static_cast<float>(std::clamp(likeness_, 0.0, 1.0)), true, trail_.take_corrections()};
  }

  VitTrack narrow_, wide_;
  Senses senses_;
  Lookout lookout_{senses_, wide_};
  TargetMemory memory_;
  Trail trail_;
  VitTrack::Pattern first_pattern_, pattern_;
  Chore checking_, meeting_, census_, face_lessons_, scanning_;

  View view_{.frame = -1};
  double likeness_ = 1;  // At the last check.
  bool calm_ = false;    // The last check left no doubt, and nobody was close.
  double recognised_s_ = 0;
  double trusted_s_ = 0;       // When it was last recognised and not on probation.
  cv::Size2d clear_size_;      // When it was last seen whole.
  double detection_rate_ = 0;  // The share of recent checks at which the detector found the target.
  double detected_s_ = 0;
  int detections_ = 0;
  bool slid_off_ = false;  // Only the detector can then find it again.
  // When someone was last in front of the target, if it is still open which of the two is being followed.
  std::optional<double> tangled_s_;
  std::optional<Lesson> lesson_;
  std::optional<Probation> probation_;
};

}  // namespace

bool suits_neural(const ModelSet& models) { return models.has(kVittrackFile) && models.finds_bodies(); }

std::unique_ptr<Learner> make_neural(const LearnerSetup& setup) {
  const ModelSet models = setup.models();
  if (!suits_neural(models))
    throw Error(
        std::format("the neural learner needs {}, {} and {}, which the {} models lack. {}, or choose another "
                    "--learner",
                    kVittrackFile, kYoloxFile, kOsnetFile, models.name, kHowToGetModels));
  return std::make_unique<Neural>(models);
}

}  // namespace egotrack
