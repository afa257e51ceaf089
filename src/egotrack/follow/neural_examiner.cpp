#include "egotrack/follow/neural_examiner.h"

#include "egotrack/follow/neural_pictures.h"

namespace egotrack {
namespace {

constexpr double kCovering = 0.3, kMostlyOne = 0.5;  // Overlaps of two people's boxes.
constexpr double kSmoothCredit = 0.6;
constexpr Pace kNeighbours{0.5, 6}, kCensus{2, 24}, kProbationCensus{0.5, 6}, kFaceLesson{1, 15};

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

}  // namespace

void Examiner::start(const View& view, const Box& target) {
  const std::vector<Detection> around = senses_->detect_around(view.picture, target);
  const Detection* detected = detection_at(around, target, kSameIou);
  const Detection seen{.box = target, .landmarks = detected ? detected->landmarks : std::nullopt};
  Look look = senses_->look_at(view.picture, seen);
  senses_->add_face(view.picture, seen, look);
  memory.remember(look, view.elapsed_s);

  for (const int side : {-1, 1}) {
    const Box beside{target.left + side * 1.2 * target.width, target.top, target.width, target.height};
    memory.remember_background(senses_->look_at(view.picture, {beside}));
  }
  for (const Detection& other : apart_from(target, lookout_->census(view, target), 2 * kMaxLooks))
    memory.remember_stranger(senses_->look_at(view.picture, other));
  census_.done(view);
  face_lessons_.done(view);
}

Examined Examiner::examine(const View& view, const Detection& seen) const {
  Look look = senses_->look_at(view.picture, seen);
  if (memory.knows_face()) senses_->add_face(view.picture, seen, look);
  return {look, memory.likeness(look)};
}

// The face costs more than the clothes, so one that has been followed without doubt is looked at only now and then.
Examined Examiner::examine_undoubted(const View& view, const Detection& seen) {
  Look look = senses_->look_at(view.picture, seen);
  if ((memory.knows_face() && memory.likeness(look) < kCertain) || face_lessons_.take_turn(view, kFaceLesson))
    senses_->add_face(view.picture, seen, look);
  return {look, memory.likeness(look)};
}

Closely Examiner::look_closely(const View& view, const VitTrack::Match& match, const Belief& belief) {
  const Box visible = intersection(match.box, view.picture.whole());
  const std::vector<Detection> around = senses_->detect_around(view.picture, match.box);
  const Detection* detected = detection_at(around, visible, kSameIou);
  const Detection own = detected ? *detected : Detection{visible};
  const bool undoubted = !belief.on_probation() && belief.likeness() > kPlausible;
  Closely seen{.confidence = match.confidence,
               .own = undoubted ? examine_undoubted(view, own) : examine(view, own),
               .whole = visible_share(match.box, view.picture) > kWhole};
  if (detected) seen.detected = *detected;
  for (const Detection& one : around) {
    if (&one == detected || one.score < kWeakDetection || !is_level_with(one.box, visible)) continue;
    seen.neighbours.push_back(one);
    seen.crowded = seen.crowded || overlap(one.box, own.box) > kCovering;
  }
  // A few pixels say little about clothes, so a small figure that is followed smoothly and alone is given credit.
  if (detected && seen.neighbours.empty() && match.confidence > kSteady)
    seen.own.likeness += kSmoothCredit * (1 - seen.own.look.clothes_quality);
  return seen;
}

std::optional<Examined> Examiner::best_of_others(const View& view, const Closely& seen, const Belief& belief) {
  const auto& [look, likeness] = seen.own;
  std::vector<Detection> others;
  if (census_.take_turn(view, belief.on_probation() ? kProbationCensus : kCensus)) {
    others = apart_from(look.box, lookout_->census(view, look.box), kMaxLooks - 1);
  } else if (likeness < kCertain || (!seen.neighbours.empty() && meeting_.take_turn(view, kNeighbours))) {
    others = apart_from(look.box, seen.neighbours, 2);
  }
  for (const Detection& one : others) {
    Examined other = examine(view, one);
    if (other.likeness > std::max(likeness + kClearlyBetter, kRegained)) return other;
    if (likeness > std::max(other.likeness + kClearlyBetter, belief.on_probation() ? kCertain : kRegained))
      memory.remember_stranger(other.look);
  }
  return {};
}

}  // namespace egotrack
