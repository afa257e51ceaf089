#include "egotrack/follow/neural.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/follow/neural_examiner.h"
#include "egotrack/follow/neural_pictures.h"
#include "egotrack/follow/neural_trail.h"
#include "egotrack/models/face_networks.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

constexpr double kDetectorWeight = 0.6;  // Of a strong detection's box, against VitTrack's.
constexpr double kWithoutFace = 0.2;     // The further likeness that is asked of a find whose face says nothing.
constexpr double kSmallestMatch = 4;
constexpr double kSettlingS = 5, kJustLostS = 1, kFreshlyLostS = 3;
constexpr Pace kAlarmedCheck{0.09, 2}, kCheck{0.19, 2}, kCalmCheck{0.3, 3}, kBackwardCheck{0.12, 2}, kScan{0, 3};
constexpr Pace kMatching{0.09, 1};  // Between these turns of VitTrack, optical flow carries a steady box.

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
  int support_vectors() const override { return examiner_.memory.size(); }

  float start(const View& view, const Box& target) override {
    enter(view);
    senses_.settle_on(picture(), target, true);
    belief_ = Belief(senses_.part() != Senses::Part::unknown);
    clear_size_ = {target.width, target.height};
    first_pattern_ = pattern_ = VitTrack::pattern_of(picture(), target);
    examiner_.start(view_, target);
    checking_.done(view);
    return report(target, true).score;
  }

  Place search_near(const View& view, const Box& expected) override {
    enter(view);
    if (visible_share(expected, picture()) < kGone) return lose(expected);
    if (const std::optional<Box> box = coast(expected)) return report(*box, false);
    const VitTrack::Match match = follow(picture(), pattern_, expected);
    matching_.done(view);
    if (visible_share(match.box, picture()) < kGone) return lose(match.box);
    if (iou(match.box, expected) < kJumpIou) return after_jump(match, expected);
    const bool alarmed = match.confidence < kSteady || iou(match.box, expected) < kSameIou;
    steady_ = !alarmed;
    return checking_.take_turn(view, alarmed ? kAlarmedCheck : usual_check()) ? check(match) : report(match.box, false);
  }

  Place search_wide(const View& view, const WideSearch& asked) override {
    enter(view);
    WideSearch search = asked;  // A box shrinks as it leaves the picture or is covered.
    search.size = clear_size_;
    search.expected = Box::around(asked.expected.centre(), clear_size_.width, clear_size_.height);
    std::optional<Examined> best;
    double best_margin = 0;
    for (const Detection& proposed : proposals(search)) {
      const Examined examined = examiner_.examine(view_, proposed);
      const double margin = examined.likeness - needed_of(examined.look, search.expected);
      if (examined.likeness < kUnlike) lookout_.dismiss(view_, proposed.box);
      if (examined.likeness < kPlausible && belief_.lost_s() < kJustLostS)
        lookout_.dismiss_if_cover(view_, proposed.box, search.expected);
      // The scene may be a new one, whose people show what a stranger now looks like.
      if (belief_.long_away() && examined.likeness < kPlausible) examiner_.memory.remember_background(examined.look);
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
    if (belief_.settled()) examiner_.memory.remember(lesson_->look, view.elapsed_s);
  }

 private:
  struct Lesson {
    Look look;
    bool renews_pattern = false;  // Only a box that the detector placed does, as VitTrack's own would drift.
  };

  const Picture& picture() const { return view_.picture; }

  void enter(const View& view) {
    if (view.frame == view_.frame) return;
    view_ = view;
    view_.picture = well_exposed(view.picture);
    trail_.add(view_);
    lookout_.advance(view_);
    belief_.advance(view.elapsed_s);
    lesson_.reset();
  }

  Pace usual_check() const { return belief_.calm() ? kCalmCheck : kCheck; }

  // The box by optical flow, which takes a tenth of VitTrack's time. Empty on VitTrack's turn, or in any doubt.
  std::optional<Box> coast(const Box& expected) const {
    if (!steady_ || belief_.likeness() < kPlausible || visible_share(expected, picture()) < kWhole) return {};
    if (matching_.is_due(view_, kMatching) || checking_.is_due(view_, usual_check())) return {};
    return trail_.last_box_by_flow(expected.centre());
  }

  VitTrack::Match follow(const Picture& picture, const VitTrack::Pattern& pattern, const Box& expected) const {
    const Box about = Box::around(intersection(expected, picture.whole()).centre(), expected.width, expected.height);
    VitTrack::Match match = narrow_.find(picture, pattern, about);
    if (match.confidence < kUnsteady)
      match = std::ranges::max(match, wide_.find(picture, first_pattern_, about), {}, &VitTrack::Match::confidence);
    const Box box = Box::around(match.box.centre(), std::max(match.box.width, kSmallestMatch),
                                std::max(match.box.height, kSmallestMatch));
    return {uncut(box, expected, picture), match.confidence};
  }

  // VitTrack always finds something, so a box that has leapt is believed no more than a find is.
  Place after_jump(const VitTrack::Match& match, const Box& expected) {
    const Box visible = intersection(match.box, picture().whole());
    if (visible_share(expected, picture()) < kWhole || examiner_.examine(view_, {visible}).likeness < kRegained)
      return lose(match.box);
    belief_.leap();
    steady_ = false;
    return report(match.box, false);
  }

  // Asks the detector and the memory whether VitTrack still has the target.
  Place check(const VitTrack::Match& match) {
    if (senses_.part() == Senses::Part::unknown && view_.elapsed_s < kSettlingS)
      senses_.settle_on(picture(), intersection(match.box, picture().whole()), false);
    const Closely seen = examiner_.look_closely(view_, match, belief_);
    if (const auto better = examiner_.best_of_others(view_, seen, belief_))
      if (auto place = take_up(*better)) return *place;

    const Belief::Verdict verdict = belief_.judge(seen);
    if (verdict == Belief::Verdict::lost) return lose(match.box);
    if (verdict == Belief::Verdict::doubted) return report(match.box, false);
    if (verdict == Belief::Verdict::instructive) lesson_ = Lesson{seen.own.look, seen.placed()};
    return report(seen.detected ? corrected(match.box, *seen.detected) : match.box, true);
  }

  Box corrected(const Box& followed, const Detection& detected) {
    const double weight = kDetectorWeight * ramp(detected.score, kWeakDetection, kStrongDetection);
    const Box box = between(followed, uncut(detected.box, followed, picture()), weight);
    trail_.spread_correction(followed, box);
    return box;
  }

  std::vector<Detection> proposals(const WideSearch& search) {
    std::vector<Detection> found, by_pattern;
    if (senses_.part() != Senses::Part::unknown) found = lookout_.sweep(view_, search, belief_.lost_s());
    found.resize(std::min<int>(found.size(), Examiner::kMaxLooks));
    if (belief_.lost_s() < kFreshlyLostS && visible_share(search.expected, picture()) > kHalf &&
        checking_.take_turn(view_, kCheck)) {
      by_pattern = lookout_.glance(view_, search.expected, pattern_);
    } else if (belief_.seldom_detected() || (!belief_.nearly_always_detected() && scanning_.take_turn(view_, kScan))) {
      by_pattern = lookout_.scan(view_, search, first_pattern_);
    }
    for (const Detection& one : by_pattern)
      if (!detection_at(found, one.box, kSameIou)) found.push_back(one);
    return found;
  }

  // Of a face, the clothes show only the hair and a collar, which many people have alike.
  double needed_of(const Look& find, const Box& expected) const {
    const bool unconfirmed = senses_.part() == Senses::Part::face && examiner_.memory.misses_face(find);
    return needed_to_regain(find.box, expected, belief_.lost_s()) + (unconfirmed ? kWithoutFace : 0);
  }

  // Makes a find the target, in this frame and as far back as it can be followed. Gives nothing if a closer look or
  // its past shows it to be someone else.
  std::optional<Place> take_up(Examined find) {
    const std::vector<Detection> around = senses_.detect_around(picture(), find.look.box);
    const Detection* closer = detection_at(around, find.look.box, kSameIou);
    if (closer && iou(closer->box, find.look.box) < kSameCropIou) find = examiner_.examine(view_, *closer);
    if (!belief_.accepts(find.likeness, closer)) return {};
    const Box box = closer ? closer->box : find.look.box;
    const VitTrack::Pattern pattern = closer ? VitTrack::pattern_of(picture(), box) : pattern_;

    Chore checking_back;
    checking_back.done(view_);
    const auto path = trail_.retrace(box, find.likeness, [&](const View& earlier, const Box& expected) {
      return step_back(earlier.picture, pattern, expected, checking_back.take_turn(earlier, kBackwardCheck));
    });
    if (!path) {
      examiner_.memory.remember_stranger(find.look);
      lookout_.dismiss(view_, box);
      return {};
    }
    give_up();
    belief_.take_up(find.likeness, trail_.fill_in(*path));
    pattern_ = pattern;
    checking_.done(view_);
    return report(box, true);
  }

  Box step_back(const Picture& earlier, const VitTrack::Pattern& pattern, const Box& expected, bool checks) const {
    if (visible_share(expected, earlier) < kGone) return {};
    const auto [box, confidence] = follow(earlier, pattern, expected);
    if (confidence < kUnsteady || visible_share(box, earlier) < kGone || iou(box, expected) < kSameIou / 2) return {};
    if (!checks || visible_share(box, earlier) <= kWhole) return box;
    return examiner_.memory.likeness(senses_.look_at(earlier, {box})) < kUnlike ? Box{} : box;
  }

  // Takes back what was reported without good reason of the box that is being followed.
  void give_up() {
    if (const auto since_s = belief_.give_up()) trail_.take_back(*since_s);
    trail_.take_back_strays();
    steady_ = false;
  }

  Place lose(const Box& best) {
    give_up();
    return {.box = best, .present = false, .corrections = trail_.take_corrections()};
  }

  Place report(const Box& box, bool recognised) {
    trail_.set(box, recognised ? std::optional(belief_.likeness()) : std::nullopt);
    return {box, static_cast<float>(std::clamp(belief_.likeness(), 0.0, 1.0)), true, trail_.take_corrections()};
  }

  VitTrack narrow_, wide_;
  Senses senses_;
  Lookout lookout_{senses_, wide_};
  Examiner examiner_{senses_, lookout_};
  Belief belief_;
  Trail trail_;
  VitTrack::Pattern first_pattern_, pattern_;
  Chore matching_, checking_, scanning_;

  View view_{.frame = -1};
  bool steady_ = false;    // VitTrack was last sure of a box about where it was expected.
  cv::Size2d clear_size_;  // When it was last seen whole.
  std::optional<Lesson> lesson_;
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
