#include "egotrack/metrics/target_scores.h"

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

namespace egotrack {
namespace {

using Boxes = std::map<std::int64_t, Box>;  // By frame.

// The id that is first well on the target, or failing that, the one that comes nearest to it.
int following_id(std::span<const TrackedBox> result, const Boxes& target) {
  const auto rank = [&](const TrackedBox& found) {
    const auto truth = target.find(found.frame);
    const double overlap = truth == target.end() ? 0 : iou(truth->second, found.box);
    return std::tuple(std::min(overlap, kStandardIou), -found.frame, overlap);
  };
  return std::ranges::max(result, {}, rank).id;
}

Boxes claimed_boxes(std::span<const TrackedBox> result, const Boxes& target) {
  Boxes boxes;
  for (const TrackedBox& found : result) boxes[found.frame] = found.box;
  if (boxes.size() == result.size()) return boxes;
  boxes.clear();
  const int id = following_id(result, target);
  for (const TrackedBox& found : result)
    if (found.id == id) boxes[found.frame] = found.box;
  return boxes;
}

template <class Plot>
Plot divided(Plot plot, int count) {
  for (double& point : plot) point = share(point, count);
  return plot;
}

template <class Plot>
void add(Plot& sum, const Plot& more) {
  std::ranges::transform(sum, more, sum.begin(), std::plus());
}

}  // namespace

TargetScores::SuccessPlot TargetScores::success_plot() const { return divided(summed_success, sequences); }

TargetScores::PrecisionPlot TargetScores::precision_plot() const { return divided(summed_precision, sequences); }

double TargetScores::auc() const {
  return share(std::accumulate(summed_success.begin(), summed_success.end(), 0.0), sequences * kOverlaps);
}

TargetScores& TargetScores::operator+=(const TargetScores& other) {
  sequences += other.sequences;
  add(summed_success, other.summed_success);
  add(summed_precision, other.summed_precision);
  summed_f += other.summed_f;
  returns += other.returns;
  found_returns += other.found_returns;
  absent_frames += other.absent_frames;
  ghost_frames += other.ghost_frames;
  return *this;
}

bool has_single_target(std::span<const TrueBox> truth) {
  std::set<int> ids;
  int boxes = 0;
  for (const TrueBox& box : truth)
    if (box.role == TrueBox::Role::target) ids.insert(box.id), ++boxes;
  return ids.size() == 1 && boxes > 1;
}

TargetScores score_target(std::span<const TrackedBox> result, std::span<const TrueBox> truth, std::int64_t frames,
                          double frames_per_s) {
  Boxes target;
  std::set<std::int64_t> not_absent;
  for (const TrueBox& box : truth) {
    if (box.role == TrueBox::Role::target) target[box.frame] = box.box;
    if (box.role != TrueBox::Role::background) not_absent.insert(box.frame);
  }
  const Boxes claimed = claimed_boxes(result, target);
  const std::int64_t start = target.begin()->first;
  const auto absent_in = [&](std::int64_t begin, std::int64_t end) {
    return end - begin - std::distance(not_absent.lower_bound(begin), not_absent.lower_bound(end));
  };

  TargetScores scores{.sequences = 1, .absent_frames = static_cast<int>(absent_in(start, frames))};
  for (const auto& [frame, box] : claimed)
    scores.ghost_frames += start < frame && frame < frames && !not_absent.contains(frame);

  const double second = std::max(std::nearbyint(frames_per_s), 1.0);
  std::vector<std::int64_t> unfound_returns;
  double summed_iou = 0;
  int claims = scores.ghost_frames;
  for (auto now = std::next(target.begin()); now != target.end(); ++now) {
    const auto& [frame, box] = *now;
    if (absent_in(std::prev(now)->first, frame) > 0) ++scores.returns, unfound_returns.push_back(frame);
    const auto found = claimed.find(frame);
    if (found == claimed.end()) continue;

    const double overlap = std::min(iou(box, found->second), 1.0);  // Rounding can pass 1.
    const Point centre = found->second.centre();
    const double distance = std::hypot(centre.x - box.centre().x, centre.y - box.centre().y);
    ++claims;
    summed_iou += overlap;
    for (int step = 0; step < TargetScores::kOverlaps; ++step) scores.summed_success[step] += overlap > step * 0.05;
    for (int step = 0; step < TargetScores::kDistances; ++step) scores.summed_precision[step] += distance <= step;
    if (overlap <= kStandardIou) continue;
    for (const std::int64_t returned : unfound_returns) scores.found_returns += frame - returned < second;
    unfound_returns.clear();
  }

  const int present = target.size() - 1;
  scores.summed_success = divided(scores.summed_success, present);
  scores.summed_precision = divided(scores.summed_precision, present);
  scores.summed_f = share(2 * summed_iou, claims + present);
  return scores;
}

}  // namespace egotrack
