#pragma once

#include <array>

#include "egotrack/metrics/comparison.h"
#include "egotrack/metrics/matches.h"

// Each struct holds counts, and its measures are worked out from them. So adding two pools their sequences, which is
// not the same as averaging their scores.
namespace egotrack {

// Bernardin and Stiefelhagen 2008.
struct ClearMot : Matches {
  int switches = 0, fragmentations = 0;
  int mostly_tracked = 0, partly_tracked = 0, mostly_lost = 0;
  double summed_iou = 0;

  double mota() const { return share(hits - false_positives - switches, true_count()); }
  double moda() const { return share(hits - false_positives, true_count()); }
  double motp() const { return share(summed_iou, hits); }
  ClearMot& operator+=(const ClearMot& other);
};
ClearMot clear_mot(const Comparison& comparison);

// Ristani et al. 2016: the matches when each true id has one result id for the whole sequence. Their f() is IDF1.
Matches identity_matches(const Comparison& comparison);

// Luiten et al. 2021. Each measure is the mean over the IoU thresholds 0.05, 0.10 ... 0.95.
struct Hota {
  struct AtThreshold : Matches {
    double association = 0, association_recall = 0, association_precision = 0, iou = 0;  // Summed over the hits.
  };
  std::array<AtThreshold, 19> thresholds;

  double hota() const;
  double detection_accuracy() const;
  double detection_recall() const;
  double detection_precision() const;
  double association_accuracy() const;
  double association_recall() const;
  double association_precision() const;
  double localisation_accuracy() const;
  Hota& operator+=(const Hota& other);
};
Hota hota(const Comparison& comparison);

// Section 3.2 of the eBoT paper, where any overlap is a match. It is more lenient than CLEAR MOT, whose names it uses.
struct PaperScores : Matches {
  int switches = 0;       // The hits that lie on another face than the one which their track follows.
  double summed_iou = 0;  // Of the other hits.

  double mota() const { return share(hits - false_positives - switches, true_count()); }
  double motp() const { return share(summed_iou, hits - switches); }
  PaperScores& operator+=(const PaperScores& other);
};
PaperScores paper_scores(const Comparison& comparison);

struct TrackScores {
  ClearMot clear;
  Matches identity;
  Hota hota;
  PaperScores paper;
  int true_ids = 0, found_ids = 0;

  TrackScores& operator+=(const TrackScores& other);
};
TrackScores score_tracks(std::span<const TrackedBox> result, std::span<const TrueBox> truth);

}  // namespace egotrack
