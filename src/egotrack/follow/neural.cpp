#include "egotrack/follow/neural.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/follow/neural_lookout.h"
#include "egotrack/follow/neural_trail.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

// Likenesses, where a stranger's is about 0 and the target's about 1.
constexpr double kRefuted = 0.0;     // Below this, what is being followed is not the target.
constexpr double kPlausible = 0.35;  // Enough for what has been followed without a break.
constexpr double kRegained = 0.6;    // Enough for a lost target, on probation.
constexpr double kCertain = 0.85;
constexpr double kClearlyBetter = 0.25;

// VitTrack's confidences.
constexpr float kSteady = 0.45F, kFaint = 0.25F;

constexpr double kCheckS = 0.19, kCensusS = 2, kFaceS = 1, kMaxDoubtS = 1, kSettlingS = 3;
constexpr double kMinShareInView = 0.25;
constexpr int kMaxLooks = 4;  // In one frame.

double share_in_view(const Box& box, const Picture& picture) {
  return box.empty() ? 0 : intersection(box, picture.whole()).area() / box.area();
}

// The share of the smaller box that the other covers.
double overlap(const Box& a, const Box& b) { return intersection(a, b).area() / std::min(a.area(), b.area()); }

// The networks see only the part of a target that is in the picture. This gives it back the rest.
Box uncut(const Box& seen, const Box& expected, const Picture& picture) {
  const auto extend = [](double& start, double& length, double expected_length, double limit) {
    const double margin = 0.04 * expected_length, missing = 0.97 * expected_length - length;
    const bool cut_before = start<margin, cut_after = start + length> limit - margin;
    if (missing <= 0 || cut_before == cut_after) return;
    if (cut_before) start -= missing;
    length += missing;
  };
  Box box = seen;
  extend(box.left, box.width, expected.width, picture.full_size.width);
  extend(box.top, box.height, expected.height, picture.full_size.height);
  return box;
}

class Neural : public Learner {
 public:
  explicit Neural(const ModelSet& models)
      : narrow_(models, VitTrack::Reach::narrow), wide_(models, VitTrack::Reach::wide), senses_(models) {}

  int long_side(cv::Size full_size, const Box& target) const override {
    const int full = std::max(full_size.width, full_size.height);
    return std::min<double>(std::max(64 * full / target.side(), 640.0), full);
  }
  bool finds_scale() const override { return true; }
  Thresholds thresholds(float /*usual_score*/) const override { return {}; }
  int support_vectors() const override { return memory_.size(); }

  float start(const View& view, const Box& target) override {
    senses_.settle_on(view.picture, target);
    detection_rate_ = senses_.part() == Senses::Part::unknown ? 0 : 1;
    first_pattern_ = pattern_ = VitTrack::pattern_of(view.picture, target);
    const std::vector<Detection> around = senses_.detect_around(view.picture, target);
    const Detection* detected = detection_at(around, target, 0.35);
    const Detection seen{.box = target, .landmarks = detected ? detected->landmarks : std::nullopt};
    Look look = senses_.look_at(view.picture, seen);
    senses_.add_face(view.picture, seen, look);
    memory_.remember(look, view.elapsed_s);
    trail_.add(view);
    trail_.set(target, true);
    meet(view, lookout_.census(view, target), target, 2 * kMaxLooks);
    for (const int side : {-1, 1}) {
      const Box beside{target.left + side * 1.5 * target.width, target.top, target.width, target.height};
      if (share_in_view(beside, view.picture) > 0.5)
        memory_.remember_stranger(senses_.look_at(view.picture, {.box = beside}));
    }
    for (Chore* chore : {&checking_, &counting_, &facing_}) chore->done(view);
    return 1;
  }

  Place search_near(const View& view, const Box& expected) override {
    enter(view);
    if (share_in_view(expected, view.picture) < kMinShareInView) return lose(view, expected);
    const auto [box, confidence] = follow(view, expected);
    const bool suspect = confidence < kSteady || iou(box, expected) < 0.4;
    if (share_in_view(box, view.picture) < kMinShareInView) return lose(view, box);
    if (confidence < kFaint || checking_.is_due(view, suspect ? kCheckS / 2 : kCheckS, 2))
      return check(view, {box, confidence}, expected);
    return report(view, box, false);
  }

  Place search_wide(const View& view, const WideSearch& search) override {
    enter(view);
    const double lost_s = view.elapsed_s - recognised_s_;
    std::vector<Detection> proposed;
    if (detection_rate_ > 0.2) proposed = lookout_.sweep(view, search, lost_s);
    if (proposed.size() > kMaxLooks) proposed.resize(kMaxLooks);
    const auto add = [&](const std::vector<Detection>& more) {
      if (!more.empty() && !detection_at(proposed, more[0].box, 0.5)) proposed.push_back(more[0]);
    };
    if (share_in_view(search.expected, view.picture) > 0.5 && glancing_.is_due(view, kCheckS, 2) && lost_s < 3) {
      glancing_.done(view);
      add(lookout_.glance(view, search.expected, pattern_));
    } else if (detection_rate_ < 0.7) {
      add(lookout_.scan(view, search, first_pattern_));
    }

    std::optional<Examined> best;
    double best_margin = 0;
    std::vector<Examined> all;
    for (const Detection& one : proposed) {
      const Examined& examined = all.emplace_back(examine(view, one));
      const double margin = examined.likeness - needed_to_regain(one.box, search, lost_s);
      if (margin < -0.2) lookout_.dismiss(view, one.box, margin < -0.4 ? 1.2 : 0.4);
      if (margin > best_margin) best = examined, best_margin = margin;
      if (examined.likeness > kCertain && margin > 0) break;
    }
    if (!best) return {.box = search.expected, .present = false, .corrections = trail_.take_corrections()};
    return regain(view, *best);
  }

  void learn(const View& view, const Place& place) override {
    if (!lesson_) return;
    if (lesson_->detected && share_in_view(place.box, view.picture) > 0.8)
      pattern_ = VitTrack::pattern_of(view.picture, intersection(place.box, view.picture.whole()));
    if (!probation_) memory_.remember(lesson_->look, view.elapsed_s);
  }

 private:
  struct Examined {
    Look look;
    double likeness = 0;
    bool detected = false;
  };
  // A target that was found again on middling evidence is reported, but not learned from, until more has come in.
  struct Probation {
    double since_s = 0, evidence = 0;
  };

  void enter(const View& view) {
    if (view.frame == frame_) return;
    frame_ = view.frame;
    trail_.add(view);
    lookout_.advance(view);
    lesson_.reset();
  }

  VitTrack::Match follow(const View& view, const Box& expected) const {
    const Box about =
        Box::around(intersection(expected, view.picture.whole()).centre(), expected.width, expected.height);
    VitTrack::Match match = narrow_.find(view.picture, pattern_, about);
    if (match.confidence < 0.35) {
      const VitTrack::Match second = wide_.find(view.picture, first_pattern_, about);
      if (second.confidence > match.confidence) match = second;
    }
    return {uncut(match.box, expected, view.picture), match.confidence};
  }

  Examined examine(const View& view, const Detection& seen, bool wants_face = false) const {
    Examined examined{.look = senses_.look_at(view.picture, seen)};
    examined.likeness = memory_.likeness(examined.look);
    if (wants_face || (memory_.knows_face() && examined.likeness < kCertain)) {
      senses_.add_face(view.picture, seen, examined.look);
      examined.likeness = memory_.likeness(examined.look);
    }
    return examined;
  }

  // Those who are seen apart from the target are someone else, unless one is more like it than what is followed.
  std::optional<Examined> meet(const View& view, const std::vector<Detection>& people, const Box& target, int limit) {
    for (const Detection& one : people) {
      if (one.score < 0.4F || overlap(one.box, target) > 0.3) continue;
      if (limit-- == 0) break;
      Examined other{.look = senses_.look_at(view.picture, one)};
      other.likeness = memory_.likeness(other.look);
      if (other.likeness > std::max(likeness_ + kClearlyBetter, kRegained)) return other;
      if (!probation_ && likeness_ > kRegained) memory_.remember_stranger(other.look);
    }
    return {};
  }

  Place check(const View& view, const VitTrack::Match& match, const Box& expected) {
    checking_.done(view);
    const Box visible = intersection(match.box, view.picture.whole());
    if (senses_.part() == Senses::Part::unknown && view.elapsed_s < kSettlingS && match.confidence > kSteady)
      senses_.settle_on(view.picture, visible);
    const std::vector<Detection> around = senses_.detect_around(view.picture, match.box);
    const Detection* detected = detection_at(around, visible, 0.4);
    const bool wants_face = facing_.is_due(view, kFaceS, 15);
    if (wants_face) facing_.done(view);
    Examined own = examine(view, detected ? *detected : Detection{.box = visible}, wants_face);
    own.detected = detected;
    likeness_ = own.likeness;

    bool crowded = false;
    for (const Detection& other : around) {
      if (&other == detected || other.score < 0.3F) continue;
      crowded = crowded || (overlap(other.box, visible) > 0.3 && iou(other.box, visible) < 0.7);
      if (own.likeness > kRegained || iou(other.box, expected.grown(1.5)) < 0.05) continue;
      const Examined rival = examine(view, other);
      if (rival.likeness > std::max(own.likeness + kClearlyBetter, 0.5)) return swap_to(view, rival);
    }
    const bool counts = counting_.is_due(view, probation_ ? kCensusS / 4 : kCensusS, probation_ ? 6 : 14);
    if (counts || meeting_.is_due(view, 0.5, 4)) {
      meeting_.done(view);
      if (counts) counting_.done(view);
      const auto better = meet(view, counts ? lookout_.census(view, visible) : around, visible, counts ? 3 : 1);
      if (better) return swap_to(view, *better);
    }

    const bool whole = share_in_view(match.box, view.picture) > 0.7;
    if (probation_ && whole) {
      probation_->evidence += own.likeness - 0.45;
      if (probation_->evidence < -0.3) return lose(view, match.box);
      if (probation_->evidence > 0.8) probation_.reset();
    }
    const bool seen = detected || match.confidence > 0.35F;
    if (own.likeness < (match.confidence > kSteady && !detected ? 0.2 : kPlausible) || !seen) {
      const bool holds = own.likeness > kRefuted - (whole ? 0 : 0.3) && (detected || match.confidence > kFaint);
      return holds && view.elapsed_s - recognised_s_ < kMaxDoubtS ? report(view, match.box, false)
                                                                  : lose(view, match.box);
    }

    if (whole) detection_rate_ += 0.1 * ((detected && detected->score > 0.3F) - detection_rate_);
    const Box box = detected ? between(match.box, uncut(detected->box, match.box, view.picture), 0.6) : match.box;
    trail_.set(box, true);
    if (detected) trail_.spread_correction(match.box);
    if (whole && (!crowded || own.likeness > kCertain)) lesson_ = own;
    return report(view, box, true);
  }

  static double needed_to_regain(const Box& box, const WideSearch& search, double lost_s) {
    const Point at = box.centre(), expected = search.expected.centre();
    const double off = std::hypot(at.x - expected.x, at.y - expected.y) / (search.expected.side() * (0.7 + lost_s));
    const double resized = std::abs(std::log(box.height / search.expected.height));
    return kRegained - 0.2 * std::exp(-off * off - lost_s / 3 - 4 * resized * resized) + 0.15 * std::min(resized, 1.0);
  }

  Place swap_to(const View& view, const Examined& better) {
    give_up();
    return regain(view, better);
  }

  Place regain(const View& view, const Examined& found) {
    Box box = found.look.box;
    const std::vector<Detection> around = senses_.detect_around(view.picture, box);
    const Detection* closer = detection_at(around, box, 0.5);
    if (closer) box = closer->box;
    if (closer) pattern_ = VitTrack::pattern_of(view.picture, box);
    likeness_ = found.likeness;
    checking_.done(view);
    trail_.set(box, true);

    double since_s = view.elapsed_s;
    Chore checking_back;
    checking_back.done(view);
    int steps = 0;
    trail_.fill_in([&](const View& earlier, const Box& expected) {
      if (share_in_view(expected, earlier.picture) < kMinShareInView) return Box{};
      const auto [place, confidence] = follow(earlier, expected);
      if (confidence < 0.3F || share_in_view(place, earlier.picture) < kMinShareInView || iou(place, expected) < 0.2)
        return Box{};
      if (++steps % 4 == 0 && share_in_view(place, earlier.picture) > 0.7 &&
          memory_.likeness(senses_.look_at(earlier.picture, {.box = place})) < 0.15)
        return Box{};
      since_s = earlier.elapsed_s;
      return place;
    });
    if (found.likeness < kCertain) probation_ = Probation{since_s, found.likeness - 0.45};
    return report(view, box, true);
  }

  void give_up() {
    if (probation_ && probation_->evidence < 0.2) trail_.take_back(probation_->since_s);
    trail_.take_back_strays();
    probation_.reset();
  }

  Place lose(const View& view, const Box& best) {
    give_up();
    return {.box = best, .present = false, .corrections = trail_.take_corrections()};
  }

  Place report(const View& view, const Box& box, bool recognised) {
    trail_.set(box, recognised);
    if (recognised) recognised_s_ = view.elapsed_s;
    return {box, static_cast<float>(std::clamp(likeness_, 0.0, 1.0)), true, trail_.take_corrections()};
  }

  VitTrack narrow_, wide_;
  Senses senses_;
  Lookout lookout_{senses_, wide_};
  TargetMemory memory_;
  Trail trail_;
  VitTrack::Pattern first_pattern_, pattern_;
  Chore checking_, meeting_, counting_, facing_, glancing_;
  int frame_ = -1;
  double likeness_ = 1;  // At the last check.
  double recognised_s_ = 0;
  double detection_rate_ = 0;  // The share of recent checks at which the detector found the target.
  std::optional<Examined> lesson_;
  std::optional<Probation> probation_;
};

}  // namespace

bool suits_neural(const ModelSet& models) { return models.has(vittrack_file) && models.finds_bodies(); }

std::unique_ptr<Learner> make_neural(const LearnerSetup& setup) {
  const ModelSet models = setup.models();
  if (!suits_neural(models))
    throw Error(
        std::format("the neural learner needs {}, {} and {}, which the {} models lack. {}, or choose another "
                    "--learner",
                    vittrack_file, yolox_file, osnet_file, models.name, how_to_get_models));
  return std::make_unique<Neural>(models);
}

}  // namespace egotrack
