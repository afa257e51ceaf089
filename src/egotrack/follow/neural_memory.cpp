#include "egotrack/follow/neural_memory.h"

#include <opencv2/core.hpp>

#include "egotrack/core/vectors.h"
#include "egotrack/models/face_networks.h"

namespace egotrack {
namespace {

constexpr double kIndependentS = 1;  // Looks that are closer in time say little of how well a return will match.
// How well the target matches itself, as a share of the way from a stranger's match to a perfect one. Until it is
// measured it is guessed. A target that sits still matches better than any return will, hence the limit.
constexpr double kGuessedShare = 0.65, kGuessWorth = 2, kMaxShare = 0.75;
constexpr int kUsualSpan = 40;
constexpr double kMinContrast = 0.12, kMaxByFace = 1.2;
// A known stranger who matches within this margin of the target counts against a look.
constexpr double kRivalMargin = 0.03, kRivalWeight = 2;
constexpr double kStrangerFaceCosine = 0.2, kSameFaceCosine = 0.5;
// Qualities. The small and blurred faces of different people look alike.
constexpr float kUselessFace = 0.65F, kMemorableFace = 0.8F, kDecisiveFace = 1;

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

std::vector<float> Gallery::mean(double until_s) const {
  std::vector<float> mean;
  for (int i = 0; i < size() && entries_[i].time_s <= until_s; ++i) {
    mean.resize(entries_[i].embedding.size());
    cv::addWeighted(mean, i / (i + 1.0), entries_[i].embedding, 1 / (i + 1.0), 0, mean);
  }
  return mean;
}

double Gallery::nearest(const std::vector<float>& embedding, double until_s) const {
  double cosine = -1;
  for (int i = 0; i < size() && entries_[i].time_s <= until_s; ++i)
    cosine = std::max(cosine, dot(entries_[i].embedding, embedding));
  return cosine;
}

double Gallery::match(const std::vector<float>& embedding, double until_s) const {
  const std::vector<float> middle = mean(until_s);
  return (nearest(embedding, until_s) + dot(middle, embedding) / cv::norm(middle)) / 2;
}

// What counts is how much better a look matches the target than it matches strangers. Whatever raises or lowers all
// cosines, such as the weights, the light or the blur, cancels.
double TargetMemory::likeness_of_clothes(const Look& look) const {
  const std::vector<float> stranger = others_.mean();
  const double rivalry =
      kRivalWeight * (strangers_.nearest(look.clothes) + kRivalMargin - clothes_.nearest(look.clothes));
  const double contrast = clothes_.match(look.clothes) - dot(stranger, look.clothes) - std::max(rivalry, 0.0);

  const double floor = dot(stranger, clothes_.mean()), room = 1 - floor;
  const double usual = std::lerp(kGuessedShare * room, usual_match_ - floor, matches_ / (matches_ + kGuessWorth));
  return contrast / std::max(std::min(usual, kMaxShare * room), kMinContrast);
}

double TargetMemory::likeness(const Look& look) const {
  const double by_clothes = likeness_of_clothes(look);
  if (look.face_quality <= kUselessFace || !knows_face()) return by_clothes;
  const double by_face = (faces_.match(look.face) - kStrangerFaceCosine) / (kSameFaceCosine - kStrangerFaceCosine);
  return std::lerp(by_clothes, std::min(by_face, kMaxByFace), ramp(look.face_quality, kUselessFace, kDecisiveFace));
}

bool TargetMemory::misses_face(const Look& look) const { return knows_face() && look.face_quality <= kUselessFace; }

void TargetMemory::remember(const Look& look, double time_s) {
  if (const double until_s = time_s - kIndependentS; !clothes_.mean(until_s).empty()) {
    matches_ = std::min(matches_ + 1, kUsualSpan);
    usual_match_ += (clothes_.match(look.clothes, until_s) - usual_match_) / matches_;
  }
  clothes_.add(look.clothes, time_s);
  if (look.face_quality >= kMemorableFace) faces_.add(look.face, time_s);
}

void TargetMemory::remember_stranger(const Look& look) {
  strangers_.add(look.clothes, 0);
  others_.add(look.clothes, 0);
}

}  // namespace egotrack
