#include "egotrack/follow/neural_memory.h"

#include <opencv2/core.hpp>

namespace egotrack {
namespace {

constexpr double kIndependentS = 1;  // Looks that are closer in time say little of how well a return will match.
constexpr double kMinSpread = 0.15;
constexpr double kRivalMargin = 0.04;  // A known stranger who matches within this of the target counts against a look.
constexpr double kStrangerFaceCosine = 0.15, kSameFaceCosine = 0.5;
constexpr float kUsableFace = 0.3F;
constexpr int kLevelSpan = 40;

double dot(const std::vector<float>& a, const std::vector<float>& b) { return cv::Mat(a).dot(cv::Mat(b)); }

// The nearest entry knows the rare views, and the mean is not misled by one wrong entry.
double match_of(const Gallery::Cosines& cosines) { return (cosines.nearest + cosines.of_mean) / 2; }

}  // namespace

void Gallery::add(const std::vector<float>& embedding, double time_s) {
  entries_.push_back({embedding, time_s});
  if (size() <= capacity_) return;
  std::pair<double, int> most_alike{-1, 1};
  for (int older = 1; older < size(); ++older)
    for (int newer = older + 1; newer < size(); ++newer)
      most_alike = std::max(most_alike, {dot(entries_[older].embedding, entries_[newer].embedding), older});
  entries_.erase(entries_.begin() + most_alike.second);
}

std::optional<Gallery::Cosines> Gallery::compare(const std::vector<float>& embedding, double until_s) const {
  std::vector<float> sum(embedding.size());
  std::optional<double> nearest;
  for (const Entry& entry : entries_) {
    if (entry.time_s > until_s) break;
    nearest = std::max(nearest.value_or(-1), dot(entry.embedding, embedding));
    cv::add(sum, entry.embedding, sum);
  }
  if (!nearest) return {};
  return Cosines{*nearest, dot(sum, embedding) / cv::norm(sum)};
}

void TargetMemory::Level::add(double sample) {
  count = std::min(count + 1, kLevelSpan);
  value += (sample - value) / count;
}

double TargetMemory::likeness_of_clothes(const Look& look) const {
  const auto own = clothes_.compare(look.clothes);
  const auto rival = strangers_.compare(look.clothes);
  const double rivalry = rival ? std::max(rival->nearest + kRivalMargin - own->nearest, 0.0) : 0;
  const double spread = std::max(of_target_.value - of_strangers_.value, kMinSpread);
  return (match_of(*own) - rivalry - of_strangers_.value) / spread;
}

double TargetMemory::likeness(const Look& look) const {
  const double by_clothes = likeness_of_clothes(look);
  if (look.face.empty() || look.face_quality < kUsableFace || !knows_face()) return by_clothes;
  const double by_face =
      (match_of(*faces_.compare(look.face)) - kStrangerFaceCosine) / (kSameFaceCosine - kStrangerFaceCosine);
  // The right face is proof in any clothes. The wrong one tells against them as far as it is clear.
  return std::max(std::min(by_face, 1.2), std::lerp(by_clothes, std::min(by_face, 1.2), look.face_quality));
}

void TargetMemory::remember(const Look& look, double time_s) {
  if (const auto earlier = clothes_.compare(look.clothes, time_s - kIndependentS)) of_target_.add(match_of(*earlier));
  clothes_.add(look.clothes, time_s);
  if (look.face_quality >= kUsableFace) faces_.add(look.face, time_s);
}

void TargetMemory::remember_stranger(const Look& look) {
  if (const auto own = clothes_.compare(look.clothes)) of_strangers_.add(match_of(*own));
  strangers_.add(look.clothes, 0);
}

}  // namespace egotrack
