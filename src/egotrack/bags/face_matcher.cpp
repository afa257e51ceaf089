#include "egotrack/bags/face_matcher.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

#include "egotrack/bags/evidence.h"

namespace egotrack {
namespace {

Seating seating_of(std::span<const std::span<Tracklet>> photos, std::span<const Observation> observations,
                   const Means& means) {
  std::vector<Evidence> pairs;
  int seeds = 0;
  for (auto a = photos.begin(); a != photos.end(); ++a) {
    seeds += a->size();
    for (auto b = a + 1; b != photos.end() && a->front().frames.contains(b->front().seed.frame); ++b) {
      const int first = a->front().seed.frame, second = b->front().seed.frame;
      const auto evidence = compare_photos(observations[first], observations[second], second - first, means);
      for (const Tracklet& one : *a) {
        for (const Tracklet& other : *b) {
          pairs.push_back(evidence[one.seed.detection * observations[second].faces.size() + other.seed.detection]);
        }
      }
    }
  }
  return fit_seating(pairs, seeds);
}

// From the odds of each pair of faces, the probability that they are paired when each face has one partner or none.
// It is belief propagation (Williams and Lau 2014): a pair's odds are cut by the rival claims on both of its faces.
cv::Mat1d pairing_probabilities(const cv::Mat1d& odds, int rounds) {
  cv::Mat1d claims = odds.clone(), offers(odds.size());
  std::vector<double> claimed(odds.rows);
  for (int round = 0;; ++round) {
    for (int row = 0; row < odds.rows; ++row)
      claimed[row] = 1 + std::accumulate(claims[row], claims[row] + odds.cols, 0.0);
    if (round == rounds) break;
    for (int column = 0; column < odds.cols; ++column) {
      double offered = 1;
      for (int row = 0; row < odds.rows; ++row) {
        offered += offers(row, column) = odds(row, column) / (claimed[row] - claims(row, column));
      }
      for (int row = 0; row < odds.rows; ++row)
        claims(row, column) = odds(row, column) / (offered - offers(row, column));
    }
  }
  for (int row = 0; row < odds.rows; ++row) {
    for (int column = 0; column < odds.cols; ++column) claims(row, column) /= claimed[row];
  }
  return claims;
}

// The seeds of one photo, in each photo that they reach.
void match_photo(std::span<Tracklet> tracklets, std::span<const Observation> observations, const Seating& seating,
                 const Means& means) {
  constexpr double kMostLogOdds = 8;  // Nothing is surer than this, so that a rival can still be heard.
  const int own = tracklets.front().seed.frame;
  for (int frame = tracklets.front().frames.begin; frame < tracklets.front().frames.end; ++frame) {
    const std::vector<Detection>& faces = observations[frame].faces;
    if (frame == own || faces.empty()) continue;
    cv::Mat1d odds(observations[own].faces.size(), faces.size());
    std::ranges::transform(
        compare_photos(observations[own], observations[frame], std::abs(frame - own), means), odds[0],
        [&](const Evidence& pair) { return std::exp(std::min(seating.log_odds(pair), kMostLogOdds)); });
    const cv::Mat1d probabilities = pairing_probabilities(odds, means.exclusion ? 4 : 0);
    for (Tracklet& tracklet : tracklets) {
      const double* row = probabilities[tracklet.seed.detection];
      const int best = std::max_element(row, row + faces.size()) - row;
      tracklet.at(frame) = {faces[best].box, static_cast<float>(row[best]), best};
    }
  }
}

}  // namespace

void FaceMatcher::match(std::span<Tracklet> tracklets, const Progress& /*progress*/) const {
  tbb::parallel_for_each(events_, [&](Event event) {
    const auto photos = by_photo(sown_in(tracklets, event));
    const Seating seating = means_.seating ? seating_of(photos, observations_, means_) : Seating{};
    tbb::parallel_for_each(photos,
                           [&](std::span<Tracklet> photo) { match_photo(photo, observations_, seating, means_); });
  });
}

}  // namespace egotrack
