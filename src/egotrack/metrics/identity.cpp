#include <functional>
#include <map>
#include <queue>
#include <unordered_map>
#include <utility>

#include "egotrack/metrics/track_scores.h"

namespace egotrack {
namespace {

// For each true id, the number of frames that it shares with each result id that it ever meets.
using SharedFrames = std::vector<std::map<int, int>>;

// Pairs true ids with result ids so that they share the most frames. This is the method of assign(), but it follows
// only the pairs that meet: a long recording has thousands of ids a side, and each meets a few.
class IdPairing {
 public:
  IdPairing(SharedFrames shared, int found_ids)
      : shared_(std::move(shared)),
        partner_(shared_.size(), kNone),
        owner_(found_ids + shared_.size(), kNone),
        price_(owner_.size()) {
    for (int truth = 0; truth < std::ssize(shared_); ++truth) {
      shared_[truth][found_ids + truth] = 0;  // A stand-in of its own, with which it stays unpaired.
      add(truth);
    }
  }

  int shared_frames() const {
    int total = 0;
    for (std::size_t truth = 0; truth < shared_.size(); ++truth) total += shared_[truth].at(partner_[truth]);
    return total;
  }

 private:
  static constexpr int kNone = -1;

  struct Step {
    int loss;    // Of all the true ids that change partner on the way here.
    bool taken;  // Among equal losses a free result id comes first, and ends the search.
    int found, truth;

    auto operator<=>(const Step&) const = default;
  };

  int gain(int truth, int found) const { return shared_[truth].at(found) - price_[found]; }

  // Finds the cheapest chain of displacements that ends at a free result id, and carries it out.
  void add(int newcomer) {
    std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
    const auto offer_moves = [&](int truth, int loss_without_partner) {
      for (const auto [found, frames] : shared_[truth]) {
        open.push({loss_without_partner - (frames - price_[found]), owner_[found] != kNone, found, truth});
      }
    };
    std::unordered_map<int, Step> reached;
    offer_moves(newcomer, 0);
    while (open.top().taken) {
      const Step step = open.top();
      open.pop();
      const int displaced = owner_[step.found];
      if (reached.emplace(step.found, step).second) offer_moves(displaced, step.loss + gain(displaced, step.found));
    }

    const Step last = open.top();
    for (const auto& [found, step] : reached) price_[found] += last.loss - step.loss;
    for (Step step = last;;) {
      owner_[step.found] = step.truth;
      const int given_up = std::exchange(partner_[step.truth], step.found);
      if (given_up == kNone) return;
      step = reached.at(given_up);
    }
  }

  SharedFrames shared_;
  std::vector<int> partner_, owner_, price_;
};

}  // namespace

Matches identity_matches(const Comparison& comparison) {
  SharedFrames shared(comparison.true_lengths.size());
  for (const FrameComparison& frame : comparison.frames) {
    for (const Overlap& overlap : frame.overlaps) {
      // Here alone, TrackEval makes no allowance for rounding.
      if (overlap.iou >= kStandardIou) ++shared[overlap.truth][overlap.found];
    }
  }
  return comparison.with_hits(IdPairing(std::move(shared), comparison.found_lengths.size()).shared_frames());
}

}  // namespace egotrack
