#include "egotrack/metrics/track_scores.h"

namespace egotrack {
namespace {

// What has become of one true id so far.
struct History {
  int partner = -1;  // The latest, however long ago.
  int matched_at = -1;
  int hits = 0;

  bool continues_at(int frame) const { return hits > 0 && matched_at == frame - 1; }
};

}  // namespace

ClearMot& ClearMot::operator+=(const ClearMot& other) {
  Matches::operator+=(other);
  switches += other.switches;
  fragmentations += other.fragmentations;
  mostly_tracked += other.mostly_tracked;
  partly_tracked += other.partly_tracked;
  mostly_lost += other.mostly_lost;
  summed_iou += other.summed_iou;
  return *this;
}

ClearMot clear_mot(const Comparison& comparison) {
  ClearMot scores;
  std::vector<History> histories(comparison.true_lengths.size());
  // A frame with boxes on one side only is not among these, and so breaks no run, as in TrackEval.
  for (int frame = 0; frame < std::ssize(comparison.frames); ++frame) {
    const auto score = [&](const Overlap& overlap) {
      const History& history = histories[overlap.truth];
      const bool continues = history.continues_at(frame) && history.partner == overlap.found;
      return overlap.reaches(kStandardIou) ? overlap.iou + continues * kPrecedence : 0;
    };
    for (const Overlap& pair : comparison.frames[frame].best_pairs(score)) {
      History& history = histories[pair.truth];
      if (history.hits > 0) {
        scores.switches += history.partner != pair.found;
        scores.fragmentations += !history.continues_at(frame);
      }
      history = {.partner = pair.found, .matched_at = frame, .hits = history.hits + 1};
      scores.summed_iou += pair.iou;
    }
  }

  int hits = 0;
  for (std::size_t id = 0; id < histories.size(); ++id) {
    hits += histories[id].hits;
    const double tracked = share(histories[id].hits, comparison.true_lengths[id]);
    ++(tracked > 0.8 ? scores.mostly_tracked : tracked < 0.2 ? scores.mostly_lost : scores.partly_tracked);
  }
  scores.Matches::operator=(comparison.with_hits(hits));
  return scores;
}

}  // namespace egotrack
