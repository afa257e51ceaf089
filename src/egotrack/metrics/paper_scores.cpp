#include <map>

#include "egotrack/metrics/track_scores.h"

namespace egotrack {
namespace {

// The paper takes it as known whom a track follows. Here that is the true id with which it has the most overlap.
std::vector<int> followed_ids(const Comparison& comparison) {
  std::vector<std::map<int, double>> overlap_with(comparison.found_lengths.size());
  for (const FrameComparison& frame : comparison.frames) {
    for (const Overlap& overlap : frame.overlaps) overlap_with[overlap.found][overlap.truth] += overlap.iou;
  }
  std::vector<int> followed;
  for (const auto& sums : overlap_with) {
    const auto most = std::ranges::max_element(sums, {}, [](const auto& sum) { return sum.second; });
    followed.push_back(most == sums.end() ? -1 : most->first);
  }
  return followed;
}

}  // namespace

PaperScores& PaperScores::operator+=(const PaperScores& other) {
  Matches::operator+=(other);
  switches += other.switches;
  summed_iou += other.summed_iou;
  return *this;
}

PaperScores paper_scores(const Comparison& comparison) {
  const std::vector<int> followed = followed_ids(comparison);
  const auto is_own = [&](const Overlap& overlap) { return followed[overlap.found] == overlap.truth; };
  const auto score = [&](const Overlap& overlap) { return overlap.iou + is_own(overlap) * kPrecedence; };

  int hits = 0, switches = 0;
  double summed_iou = 0;
  for (const FrameComparison& frame : comparison.frames) {
    for (const Overlap& pair : frame.best_pairs(score)) {
      ++hits;
      if (is_own(pair)) {
        summed_iou += pair.iou;
      } else {
        ++switches;
      }
    }
  }
  return {comparison.with_hits(hits), switches, summed_iou};
}

}  // namespace egotrack
