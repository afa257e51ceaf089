#include "egotrack/crowd/tracklets.h"

#include <algorithm>
#include <utility>

#include "egotrack/core/assignment.h"

namespace egotrack::crowd {
namespace {

constexpr double kBodyStartScore = 0.4;
constexpr double kBodyFollowScore = 0.3;
constexpr double kLeastIou = 0.4;
constexpr double kClearLead = 0.15;   // In IoU, over any rival pairing.
constexpr double kCrowdedIou = 0.25;  // Two who overlap this much may come out swapped.
constexpr double kLongestUnseenS = 0.25;
constexpr double kLongestUnsoughtS = 1;

// A rival that has a better partner of its own is less of a rival.
bool is_contested(const ScoreMatrix& overlaps, std::span<const Pairing> pairs, Pairing pair) {
  const double own = overlaps(pair.row, pair.column);
  for (int row = 0; row < overlaps.rows(); ++row) {
    if (row == pair.row || overlaps(row, pair.column) == 0) continue;
    const auto other = std::ranges::find(pairs, row, &Pairing::row);
    double lead = own - overlaps(row, pair.column);
    if (other != pairs.end()) lead += overlaps(row, other->column) - overlaps(pair.row, other->column);
    if (lead < kClearLead) return true;
  }
  return false;
}

}  // namespace

std::vector<std::optional<int>> Associator::add(const Observation& observation, double time_s) {
  for (Open& open : open_) open.course.advance(observation.motion, time_s - time_s_);
  time_s_ = time_s;
  if (!is_look(observation, part_)) return {};
  std::erase_if(open_, [](const Open& open) {
    return open.course.unseen_s() > (open.misses > 0 ? kLongestUnseenS : kLongestUnsoughtS);
  });

  const std::vector<Detection>& detections = detections_of(observation, part_);
  const Box picture = picture_of(observation);
  ScoreMatrix overlaps(open_.size(), detections.size());
  for (int column = 0; column < overlaps.columns(); ++column) {
    if (detections[column].score < (part_ == kBody ? kBodyFollowScore : kLeastFaceScore)) continue;
    for (int row = 0; row < overlaps.rows(); ++row) {
      const double overlap = iou(intersection(open_[row].course.box(), picture), detections[column].box);
      if (overlap >= kLeastIou) overlaps(row, column) = overlap;
    }
  }

  std::vector<std::optional<int>> numbers(detections.size());
  std::vector<bool> claimed(detections.size());
  for (Open& open : open_) ++open.misses;
  const std::vector<Pairing> pairs = assign(overlaps);
  for (const Pairing pair : pairs) {
    claimed[pair.column] = true;
    if (is_contested(overlaps, pairs, pair)) continue;
    Open& open = open_[pair.row];
    open.course.correct(detections[pair.column].box, picture);
    open.misses = 0;
    const bool crowded = std::ranges::any_of(open_, [&](const Open& other) {
      return &other != &open && iou(other.course.box(), open.course.box()) > kCrowdedIou;
    });
    if (std::exchange(open.crowded, crowded) && !crowded) open.number = numbers_++;
    numbers[pair.column] = open.number;
  }
  for (std::size_t i = 0; i < detections.size(); ++i) {
    if (claimed[i] || detections[i].score < (part_ == kBody ? kBodyStartScore : kLeastFaceScore)) continue;
    numbers[i] = open_.emplace_back(numbers_++, Course(detections[i].box)).number;
  }
  return numbers;
}

std::vector<Tracklet> find_tracklets(const Clip& clip, BodyPart part) {
  std::vector<Tracklet> tracklets;
  Associator associator(part);
  for (int frame = 0; frame < clip.size(); ++frame) {
    const auto numbers = associator.add(clip.observations[frame], clip.frames[frame].time_s);
    for (int index = 0; index < std::ssize(numbers); ++index) {
      if (!numbers[index]) continue;
      if (*numbers[index] >= std::ssize(tracklets)) tracklets.resize(*numbers[index] + 1, {part});
      tracklets[*numbers[index]].hits.push_back({frame, index});
    }
  }
  return tracklets;
}

Course course_of(const Clip& clip, BodyPart part, std::span<const Hit> hits, Direction direction) {
  constexpr double kRunUpS = 1.5;
  const int end = direction == kForwards ? std::ssize(hits) - 1 : 0;
  int i = end;
  while (i - direction >= 0 && i - direction < std::ssize(hits) &&
         std::abs(clip.seconds(hits[i - direction].frame, hits[end].frame)) < kRunUpS)
    i -= direction;
  Course course(clip.at(part, hits[i]).box);
  for (; i != end; i += direction) {
    const Hit from = hits[i], to = hits[i + direction];
    course.advance(clip.motion(from.frame, to.frame), std::abs(clip.seconds(from.frame, to.frame)));
    course.correct(clip.at(part, to).box, picture_of(clip.observations[to.frame]));
  }
  return course;
}

}  // namespace egotrack::crowd
