#pragma once

#include <array>
#include <span>

#include "egotrack/metrics/comparison.h"

namespace egotrack {

// How well one target was followed. Adding pools sequences: plots, AUC and F are means over them, as in the
// single-target benchmarks, and the counts add up.
struct TargetScores {
  static constexpr int kOverlaps = 21;   // 0, 0.05 ... 1.
  static constexpr int kDistances = 51;  // 0 to 50 pixels.
  using SuccessPlot = std::array<double, kOverlaps>;
  using PrecisionPlot = std::array<double, kDistances>;

  int sequences = 0;
  SuccessPlot summed_success{};
  PrecisionPlot summed_precision{};
  double summed_f = 0;
  int returns = 0, found_returns = 0;
  int absent_frames = 0, ghost_frames = 0;

  // Of the frames with the target: the share where IoU is over each overlap, and where the centre is within each
  // distance (Wu, Lim and Yang 2013).
  SuccessPlot success_plot() const;
  PrecisionPlot precision_plot() const;
  double auc() const;
  double precision() const { return precision_plot()[20]; }  // The customary point of that plot.
  // The harmonic mean of the mean IoU where a box is given, and where the target is present (Lukezic et al. 2018).
  double f() const { return share(summed_f, sequences); }

  TargetScores& operator+=(const TargetScores& other);
};

// Whether the boxes to find all have one id, and there is one to start from and another to score.
bool has_single_target(std::span<const TrueBox> truth);

// The first true box is the tracker's start, and is not scored. A frame with a distractor alone counts neither way. A
// return is found if IoU passes 0.5 within `frames_per_s` frames. If the result has several boxes in some frame, only
// the id that first lies on the target is scored.
TargetScores score_target(std::span<const TrackedBox> result, std::span<const TrueBox> truth, std::int64_t frames,
                          double frames_per_s);

}  // namespace egotrack
