#include "egotrack/follow/ego_tracker.h"

#include "egotrack/follow/neural.h"
#include "egotrack/follow/whereabouts.h"
#include "egotrack/media/undamaged.h"
#include "egotrack/motion/box_flow.h"

namespace egotrack {
namespace {

constexpr int kUsualScoreFrames = 20;    // About as many count towards the usual score.
constexpr double kMinShareInView = 0.3;  // With less of it in the picture, the target has left.
constexpr double kMinShareToLearn = 0.7;
constexpr double kMaxGrowth = 1.1;  // From one frame to the next.
constexpr double kTrialS = 0.5;
constexpr int kTrialFrames = 6;           // Enough for every size to have its turn.
constexpr double kTrialStrictness = 0.7;  // From the score that keeps a target towards the one that regains it.
constexpr double kSamePlace = 0.3;        // As an overlap.

double share_in_view(const Box& box, const Picture& picture) {
  if (box.empty()) return 0;
  return intersection(box, picture.whole()).area() / (std::min<double>(box.width, picture.full_size.width) *
                                                      std::min<double>(box.height, picture.full_size.height));
}

}  // namespace

// EgoTracker's decisions, from one view to the next.
class Pursuit::Loop {
 public:
  Loop(Learner& learner, const View& first, const Box& box, const FollowOptions& options,
       std::vector<Followed>& results)
      : learner_(learner),
        options_(options),
        results_(results),
        before_(first),
        whereabouts_(first.picture.whole(), box, options),
        usual_score_(learner.start(first, box)) {
    record(first, {.box = box, .score = usual_score_}, FollowState::learning);
  }

  void follow_into(const View& view) {
    const double seconds = view.elapsed_s - before_.elapsed_s;
    whereabouts_.advance(view.motion, seconds);
    if (trial_) trial_->if_wrong.advance(view.motion, seconds);
    thresholds_ = learner_.thresholds(usual_score_);

    Place place = present_ ? search_near(view) : Place{};
    present_ = present_ &&
               is_target(place, view, std::lerp(thresholds_.keep, thresholds_.regain, trial_ ? kTrialStrictness : 0));
    if (trial_ && !present_) give_up_trial(view);
    if (trial_) {
      place = better_of(place, view);
    } else if (!present_) {
      place = search_wide(view, whereabouts_);
      present_ = is_target(place, view, bar_to_regain(place, whereabouts_));
      if (present_ && options_.gate && !place.present) trial_ = Trial{whereabouts_, view.elapsed_s, view.frame};
    }

    const bool learns = present_ && !trial_ && is_worth_learning(place, view);
    if (learns) learner_.learn(view, place);
    record(view, place, learns ? FollowState::learning : present_ ? FollowState::holding : FollowState::absent);
    if (present_) whereabouts_.seen_at(place.box);
    if (present_ && !trial_) usual_score_ += (place.score - usual_score_) / std::min(++frames_seen_, kUsualScoreFrames);
    if (trial_ && trial_->is_passed(view)) trial_.reset();
    before_ = view;
  }

 private:
  // The first thing to pass for a lost target is often not it, or not at its size. So for a while nothing is learned,
  // and the search for a better one goes on.
  struct Trial {
    Whereabouts if_wrong;
    double since_s = 0;
    int first_frame = 0;

    bool is_passed(const View& view) const {
      return view.elapsed_s - since_s >= kTrialS && std::abs(view.frame - first_frame) >= kTrialFrames;
    }
  };

  Place search_near(const View& view) {
    if (options_.scale && !learner_.finds_scale()) {
      const auto growth = growth_by_flow(before_.picture, last_box_, view.picture, whereabouts_.expected().centre());
      whereabouts_.grow(std::clamp(growth.value_or(1), 1 / kMaxGrowth, kMaxGrowth));
    }
    return settled(view, learner_.search_near(view, whereabouts_.expected()), false);
  }

  Place search_wide(const View& view, const Whereabouts& whereabouts) {
    return settled(view, learner_.search_wide(view, whereabouts.wide_search(!learner_.finds_scale())), true);
  }

  double bar_to_regain(const Place& place, const Whereabouts& whereabouts) const {
    return std::lerp(thresholds_.regain, thresholds_.regain_anywhere, whereabouts.surprise(place.box));
  }

  // Of the place on trial, and the best that another wide search finds.
  Place better_of(const Place& tried, const View& view) {
    const auto lead = [&](const Place& place) { return place.score - bar_to_regain(place, trial_->if_wrong); };
    Place rival = search_wide(view, trial_->if_wrong);
    if (!is_target(rival, view, bar_to_regain(rival, trial_->if_wrong)) || lead(rival) <= lead(tried)) return tried;
    if (iou(rival.box, tried.box) < kSamePlace) {
      give_up_trial(view);
      trial_ = Trial{whereabouts_, view.elapsed_s, view.frame};
    }
    return rival;
  }

  void give_up_trial(const View& view) {
    const int direction = view.frame > trial_->first_frame ? 1 : -1;
    for (int frame = trial_->first_frame; frame != view.frame; frame += direction) take_back(frame);
    whereabouts_ = trial_->if_wrong;
    trial_.reset();
  }

  void take_back(int frame) {
    Followed& result = results_.at(frame);
    result = {.score = result.score, .support_vectors = result.support_vectors};
  }

  bool is_target(const Place& place, const View& view, double threshold) const {
    const double share = share_in_view(place.box, view.picture);
    if (!options_.gate) return share > 0;
    return share > 0 && place.present.value_or(place.score >= threshold && share >= kMinShareInView);
  }

  bool is_worth_learning(const Place& place, const View& view) const {
    if (!options_.gate || place.present) return true;
    return place.score >= thresholds_.learn && share_in_view(place.box, view.picture) >= kMinShareToLearn;
  }

  // With the scale off, not even a learner that finds sizes changes the box's.
  Box sized(const Box& box) const {
    if (options_.scale || box.empty()) return box;
    return Box::around(box.centre(), last_box_.width, last_box_.height);
  }

  // Carries out a search's corrections, and gives its place at its final size.
  Place settled(const View& view, Place place, bool afresh) {
    place.box = sized(place.box);
    for (const Correction& correction : place.corrections) {
      if (!correction.box && !options_.gate) continue;
      Followed& earlier = results_.at(correction.frame);
      earlier.box = intersection(sized(correction.box.value_or(Box{})), before_.picture.whole());
      if (earlier.box.empty()) {
        take_back(correction.frame);
      } else if (earlier.state == FollowState::absent) {
        earlier.state = FollowState::holding;
        earlier.confidence = confidence_of(place);
      }
    }
    return options_.scale && !place.box.empty() ? learner_.with_best_size(view, place, afresh) : place;
  }

  float confidence_of(const Place& place) const {
    return usual_score_ > 0 ? std::clamp(place.score / usual_score_, 0.0F, 1.0F) : 0;
  }

  void record(const View& view, const Place& place, FollowState state) {
    Followed& result = results_[view.frame];
    result = {.state = state, .score = place.score, .support_vectors = learner_.support_vectors()};
    if (state == FollowState::absent) return;
    last_box_ = place.box;
    result.box = intersection(place.box, view.picture.whole());
    result.confidence = confidence_of(place);
  }

  Learner& learner_;
  FollowOptions options_;
  std::vector<Followed>& results_;
  View before_;
  Whereabouts whereabouts_;
  bool present_ = true;
  std::optional<Trial> trial_;
  Thresholds thresholds_;
  Box last_box_;
  float usual_score_;
  int frames_seen_ = 1;
};

Pursuit::Pursuit(const FrameSource& frames, cv::Size full_size, const Target& target, std::unique_ptr<Learner> learner,
                 const FollowOptions& options, std::vector<Followed>& results)
    : frames_(frames),
      learner_(std::move(learner)),
      long_side_(std::max(learner_->long_side(full_size, target.box), kMotionLongSide)) {
  const View first{.frame = target.frame, .picture = frames.read(target.frame, long_side_)};
  loop_ = std::make_unique<Loop>(*learner_, first, target.box, options, results);
  if (options.steer) before_.emplace(first.picture);
}

Pursuit::~Pursuit() = default;

void Pursuit::follow_into(int frame, double elapsed_s) {
  const auto picture = undamaged(frames_, frame, long_side_);
  if (!picture) return;
  View view{.frame = frame, .elapsed_s = elapsed_s, .picture = *picture};
  if (before_) {
    MotionPicture now(view.picture);
    view.motion = camera_motion(*before_, now);
    before_ = std::move(now);
  }
  loop_->follow_into(view);
}

std::string best_learner(const ModelSet& models) { return suits_neural(models) ? "neural" : "struck"; }

std::vector<Followed> follow_target(const Recording& recording, const FrameSource& frames, const Target& target,
                                    const LearnerMaker& make_learner, const FollowOptions& options,
                                    const Progress& progress) {
  const FrameRange all{0, static_cast<int>(recording.frames.size())};
  const cv::Size full_size = frames.read(target.frame, kMotionLongSide).full_size;
  const Box box = intersection(target.box, Box::whole(full_size.width, full_size.height));
  std::vector<Followed> results(all.size());
  std::size_t done = 1;
  for (const int direction : {-1, 1}) {
    if (direction < 0 && target.frame == 0) continue;
    Pursuit pursuit(frames, full_size, {target.frame, box}, make_learner(), options, results);
    for (int frame = target.frame + direction; all.contains(frame); frame += direction) {
      progress("following", ++done, results.size());
      pursuit.follow_into(frame, std::abs(recording.frames[frame].time_s - recording.frames[target.frame].time_s));
    }
  }
  return results;
}

}  // namespace egotrack
