#include "egotrack/crowd/appearance.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "egotrack/core/vectors.h"
#include "egotrack/crowd/crop_chooser.h"

namespace egotrack::crowd {
namespace {

constexpr double kHalfKnownWeight = 0.5;  // Where more crops begin to add little.
constexpr double kFaceEven = 0.32;
constexpr double kFaceStep = 0.017;
// For bodies, as shares of the way from strangers' similarity to 1.
constexpr double kBodyEven = 0.25;
constexpr double kBodyStep = 0.045;
// Strangers' similarity until some are seen together, and the number of such pairs that this guess is worth.
constexpr double kUsualStrangers = 0.5;
constexpr double kUsualPairs = 5;

}  // namespace

Appearance::Appearance(const Clip& clip, BodyPart part, std::span<const Hit> hits) {
  for (const Hit hit : hits) {
    const Detection& detection = clip.at(part, hit);
    if (detection.embedding.empty()) continue;
    const double worth = crop_worth(clip.observations[hit.frame], part, hit.index) * detection.quality;
    const double weight = std::max(worth * worth, 1e-3);
    sum_.resize(detection.embedding.size());
    cv::scaleAdd(detection.embedding, weight, sum_, sum_);
    weight_ += weight;
  }
  if (!empty()) length_ = cv::norm(sum_);
}

void Appearance::absorb(const Appearance& other) {
  if (other.empty()) return;
  sum_.resize(other.sum_.size());
  cv::add(sum_, other.sum_, sum_);
  weight_ += other.weight_;
  length_ = cv::norm(sum_);
}

// Averaging removes noise, which raises the cosine with everyone. This takes back part of that rise.
double similarity(const Appearance& a, const Appearance& b) {
  const double lengths = a.length_ * b.length_;
  return dot(a.sum_, b.sum_) / lengths * std::sqrt(lengths / (a.weight_ * b.weight_));
}

Strangers::Strangers() : sum_(kUsualPairs * kUsualStrangers), pairs_(kUsualPairs) {}

void Strangers::add(const Appearance& a, const Appearance& b) {
  const double weight = std::min({a.weight(), b.weight(), 1.0});
  sum_ += weight * similarity(a, b);
  pairs_ += weight;
}

AppearanceScale AppearanceScale::of_faces() { return {kFaceEven, kFaceStep}; }

AppearanceScale AppearanceScale::of_bodies(const Clip& clip, std::span<const Tracklet> tracklets) {
  Strangers strangers;
  std::vector<std::pair<int, Appearance>> in_view;  // Each with its last frame.
  for (const Tracklet& tracklet : tracklets) {
    Appearance appearance(clip, kBody, tracklet.hits);
    if (appearance.empty()) continue;
    std::erase_if(in_view, [&](const auto& other) { return other.first < tracklet.first(); });
    for (const auto& [last, other] : in_view) strangers.add(appearance, other);
    in_view.emplace_back(tracklet.last(), std::move(appearance));
  }
  return {std::lerp(strangers.level(), 1, kBodyEven), kBodyStep * (1 - strangers.level())};
}

double AppearanceScale::log_odds(const Appearance& a, const Appearance& b) const {
  if (a.empty() || b.empty()) return 0;
  const double known = 1 / (1 + kHalfKnownWeight / a.weight() + kHalfKnownWeight / b.weight());
  return std::sqrt(known) * (similarity(a, b) - even_) / step_;
}

}  // namespace egotrack::crowd
