#include "egotrack/people/likeness.h"

#include <algorithm>
#include <cmath>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/mean_face.h"

namespace egotrack {
namespace {

// The most that each reason for doubt adds to the similarity that joining needs.
constexpr double kDarkDoubt = 0.3, kClothesDoubt = 0.25;
// A change of light moves the clothes' hue by up to the first of these. From the second on they are other clothes.
constexpr double kSameHue = 0.2, kOtherHue = 0.325;
constexpr double kTellingQuality = 0.5, kTwoFacesSimilarity = 0.25;

}  // namespace

int day_of(const Analysis& analysis, int recording, const Track& track) {
  if (!analysis.recording.dated || !analysis.recording.timed()) return -1 - recording;
  return static_cast<int>(analysis.recording.frames[track.sightings.front().frame].time_s / 86400);
}

Likeness::Likeness(const Analysis& analysis, int recording, const Track& track)
    : day_(day_of(analysis, recording, track)) {
  MeanFace mean = mean_face(track.sightings, analysis.observations);
  direction_ = std::move(mean.direction);
  quality_ = mean.best_quality;
  // More photos in the same light and pose soon add nothing, so a long track weighs little more than a short one.
  length_ = weight_ = mean.trust / (mean.trust + 1);
  for (const Detection* face : detections_of(track.sightings, analysis.observations)) {
    const auto hue = clothes_hue(face->attire);
    if (!hue || face->embedding.empty()) continue;
    hue_sum_ = {hue_sum_.x + hue->x, hue_sum_.y + hue->y};
    ++hues_;
  }
}

void Likeness::absorb(const Likeness& other) {
  if (other.direction_.empty()) return;
  direction_.resize(other.direction_.size());
  for (std::size_t i = 0; i < direction_.size(); ++i) {
    direction_[i] = length_ * direction_[i] + other.length_ * other.direction_[i];
  }
  length_ = normalise(direction_);
  weight_ += other.weight_;
  quality_ = std::max(quality_, other.quality_);
  if (day_ != other.day_) day_.reset();
  hue_sum_ = {hue_sum_.x + other.hue_sum_.x, hue_sum_.y + other.hue_sum_.y};
  hues_ += other.hues_;
}

// Averaging many tracks removes noise, which raises the cosine with everyone. This takes back part of that rise.
double face_similarity(const Likeness& a, const Likeness& b) {
  if (a.direction_.empty() || b.direction_.empty()) return 0;
  const double coherence = a.length_ / a.weight_ * b.length_ / b.weight_;
  return dot(a.direction_, b.direction_) * std::sqrt(coherence);
}

bool are_two_faces(const Likeness& a, const Likeness& b) {
  return std::min(a.quality_, b.quality_) >= kTellingQuality && face_similarity(a, b) < kTwoFacesSimilarity;
}

double margin(const Likeness& a, const Likeness& b) {
  // Dark and blurred faces of different people look alike.
  double needed = kSamePersonCosine + kDarkDoubt * (1 - a.quality_) * (1 - b.quality_);
  // Few people change clothes within a day, so there other clothes outweigh a likeness such as two sisters have.
  if (a.day_ && a.day_ == b.day_ && a.hues_ > 0 && b.hues_ > 0) {
    const double change =
        std::hypot(a.hue_sum_.x / a.hues_ - b.hue_sum_.x / b.hues_, a.hue_sum_.y / a.hues_ - b.hue_sum_.y / b.hues_);
    needed += kClothesDoubt * std::clamp((change - kSameHue) / (kOtherHue - kSameHue), 0.0, 1.0);
  }
  return face_similarity(a, b) - needed;
}

}  // namespace egotrack
