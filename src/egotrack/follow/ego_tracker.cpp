#include "egotrack/follow/ego_tracker.h"

#include "egotrack/core/errors.h"
#include "egotrack/follow/whereabouts.h"
#include "egotrack/motion/box_flow.h"
#include "egotrack/motion/camera_motion.h"

namespace egotrack {
namespace {

constexpr float kUsualScoreRate = 0.05F;
constexpr double kMinShareInView = 0.3;  // With less of it in the picture, the target has left.
constexpr double kMinShareToLearn = 0.7;
constexpr double kMaxGrowth = 1.1;     // From one frame to the next.
constexpr double kSurpriseCost = 0.6;  // Of the way from the score that regains a target to the usual one.

double share_in_view(const Box& box, const Picture& picture) {
  if (box.empty()) return 0;
  return intersection(box, picture.whole()).area() / (std::min<double>(box.width, picture.full_size.width) *
                                                      std::min<double>(box.height, picture.full_size.height));
}

// Follows one target in one direction, and writes what becomes of each frame.
class Follower {
 public:
  Follower(Learner& learner, const View& first, const Box& box, const FollowOptions& options,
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
    whereabouts_.advance(view.motion, view.elapsed_s - before_.elapsed_s);
    const Thresholds thresholds = learner_.thresholds(usual_score_);
    Place place;
    if (present_) {
      if (options_.scale && !learner_.finds_scale()) scale_by_flow(view);
      place = corrected(learner_.search_near(view, whereabouts_.expected()));
      present_ = is_target(place, view, thresholds.keep);
    }
    if (!present_) {
      place = corrected(search_while_lost(view));
      const double surprise = options_.steer ? whereabouts_.surprise(place.box) : 0;
      const double margin = kSurpriseCost * surprise * std::max(usual_score_ - thresholds.regain, 0.0F);
      present_ = is_target(place, view, thresholds.regain + margin);
    }

    const bool learns = present_ && is_worth_learning(place, view, thresholds);
    if (learns) learner_.learn(view, place);
    record(view, place, learns ? FollowState::learning : present_ ? FollowState::holding : FollowState::absent);
    if (present_) {
      whereabouts_.seen_at(place.box);
      usual_score_ += kUsualScoreRate * (place.score - usual_score_);
    }
    before_ = view;
  }

 private:
  void scale_by_flow(const View& view) {
    const auto growth =
        growth_by_flow(before_.picture, last_box_, view.picture, whereabouts_.expected().centre()).value_or(1);
    whereabouts_.grow(std::clamp(growth, 1 / kMaxGrowth, kMaxGrowth));
  }

  Place search_while_lost(const View& view) {
    WideSearch search = whereabouts_.wide_search(!learner_.finds_scale());
    if (!options_.steer) {
      search.size = {search.expected.width, search.expected.height};
      search.region = intersection(search.expected.grown(2.5), view.picture.whole());
    }
    search.limit = options_.steer ? view.picture.whole() : search.region;
    return learner_.search_wide(view, search);
  }

  bool is_target(const Place& place, const View& view, double threshold) const {
    const double share = share_in_view(place.box, view.picture);
    if (!options_.gate) return share > 0;
    return share > 0 && place.present.value_or(place.score >= threshold && share >= kMinShareInView);
  }

  bool is_worth_learning(const Place& place, const View& view, const Thresholds& thresholds) const {
    if (!options_.gate || place.present) return true;
    return place.score >= thresholds.learn && share_in_view(place.box, view.picture) >= kMinShareToLearn;
  }

  // With the scale off, not even a learner that finds sizes changes the box's.
  Box sized(const Box& box) const {
    if (options_.scale || box.empty()) return box;
    return Box::around(box.centre(), last_box_.width, last_box_.height);
  }

  Place corrected(Place place) {
    place.box = sized(place.box);
    for (const Correction& correction : place.corrections) {
      if (!correction.box && !options_.gate) continue;
      Followed& earlier = results_.at(correction.frame);
      earlier.box = intersection(sized(correction.box.value_or(Box{})), before_.picture.whole());
      if (earlier.box.empty()) {
        earlier = {.score = earlier.score, .support_vectors = earlier.support_vectors};
      } else if (earlier.state == FollowState::absent) {
        earlier.state = FollowState::holding;
        earlier.confidence = confidence_of(place);
      }
    }
    return place;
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
  Box last_box_;
  float usual_score_;
};

std::optional<Picture> undamaged(const FrameSource& frames, int frame, int long_side) {
  try {
    return frames.read(frame, long_side);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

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
    const auto learner = make_learner();
    const int long_side = std::max(learner->long_side(full_size, box), kMotionLongSide);
    View view{.frame = target.frame, .picture = frames.read(target.frame, long_side)};
    Follower follower(*learner, view, box, options, results);
    MotionPicture before(view.picture);
    for (view.frame += direction; all.contains(view.frame); view.frame += direction) {
      progress("following", ++done, results.size());
      const auto picture = undamaged(frames, view.frame, long_side);
      if (!picture) continue;
      view.picture = *picture;
      view.elapsed_s = std::abs(recording.frames[view.frame].time_s - recording.frames[target.frame].time_s);
      if (options.steer) {
        MotionPicture now(view.picture);
        view.motion = camera_motion(before, now);
        before = std::move(now);
      }
      follower.follow_into(view);
    }
  }
  return results;
}

}  // namespace egotrack
