#include "egotrack/metrics/track_scores.h"

namespace egotrack {

TrackScores& TrackScores::operator+=(const TrackScores& other) {
  clear += other.clear;
  identity += other.identity;
  hota += other.hota;
  paper += other.paper;
  true_ids += other.true_ids;
  found_ids += other.found_ids;
  return *this;
}

TrackScores score_tracks(std::span<const TrackedBox> result, std::span<const TrueBox> truth) {
  const Comparison comparison = compare(result, truth);
  return {.clear = clear_mot(comparison),
          .identity = identity_matches(comparison),
          .hota = hota(comparison),
          .paper = paper_scores(comparison),
          .true_ids = static_cast<int>(comparison.true_lengths.size()),
          .found_ids = static_cast<int>(comparison.found_lengths.size())};
}

}  // namespace egotrack
