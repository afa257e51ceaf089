#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "egotrack/core/assignment.h"
#include "egotrack/core/box.h"
#include "egotrack/metrics/matches.h"

namespace egotrack {

// An id has at most one box in a frame.
struct TrackedBox {
  std::int64_t frame = 0;
  int id = 0;
  Box box;
};

struct TrueBox : TrackedBox {
  enum class Role {
    target,      // To be found.
    distractor,  // A result on it counts neither way.
    background,  // A result on it is false.
  };
  Role role = Role::target;
};

// A true box and a result box of one frame that overlap.
struct Overlap {
  Pairing place;             // Among the frame's true boxes (row) and result boxes (column).
  int truth = 0, found = 0;  // Their ids, renumbered from 0.
  double iou = 0;

  // TrackEval allows for rounding in this way.
  bool reaches(double threshold) const { return iou >= threshold - std::numeric_limits<double>::epsilon(); }
};

struct FrameComparison {
  int true_boxes = 0, found_boxes = 0;
  std::vector<Overlap> overlaps;  // Ordered by place.

  // The overlaps of the one-to-one pairing with the largest total `score(overlap)`. A score of 0 forbids the pair.
  template <class Score>
  std::vector<Overlap> best_pairs(const Score& score) const {
    ScoreMatrix scores(true_boxes, found_boxes);
    for (const Overlap& overlap : overlaps) scores(overlap.place.row, overlap.place.column) = score(overlap);
    std::vector<Overlap> pairs;
    auto next = overlaps.begin();
    for (const Pairing pair : assign(scores)) {
      next = std::ranges::find(next, overlaps.end(), pair, &Overlap::place);
      pairs.push_back(*next);
    }
    return pairs;
  }
};

// A result laid over its truth: all that the measures need. Its size is linear in the number of overlaps.
struct Comparison {
  std::vector<FrameComparison> frames;           // In order, and only those with boxes on both sides.
  std::vector<int> true_lengths, found_lengths;  // The number of boxes of each id.
  int true_boxes = 0, found_boxes = 0;

  Matches with_hits(int hits) const { return {hits, true_boxes - hits, found_boxes - hits}; }
};

constexpr double kStandardIou = 0.5;
// Added to a pair's score, it outweighs any gain in overlap.
constexpr double kPrecedence = 1000;

// Applies MOT17's rules: results on distractors are dropped, and so are all true boxes but the targets.
Comparison compare(std::span<const TrackedBox> result, std::span<const TrueBox> truth);

}  // namespace egotrack
