#include "egotrack/people/clothes.h"

#include <algorithm>

#include "egotrack/bags/mean_face.h"
#include "egotrack/people/likeness.h"
#include "egotrack/people/nearest.h"

namespace egotrack {
namespace {

// With no place or time to go by, clothes must be well known, and this far from strangers' likeness to a perfect one.
constexpr double kLeastWeight = 1, kNeededShare = 0.55;

}  // namespace

Clothes::Clothes(const Analysis& analysis, int recording, const Track& track) {
  if (analysis.recording.medium != Medium::video) return;
  std::vector<crowd::Hit> hits;
  for (const Sighting& sighting : track.sightings)
    if (sighting.body_detection) hits.push_back({sighting.frame, *sighting.body_detection});
  crowd::Appearance appearance({analysis.recording.frames, analysis.observations}, crowd::kBody, hits);
  if (!appearance.empty()) days_[day_of(analysis, recording, track)] = {std::move(appearance), {recording}};
}

void Clothes::absorb(const Clothes& other) {
  for (const auto& [day, outfit] : other.days_) {
    days_[day].appearance.absorb(outfit.appearance);
    days_[day].recordings.insert(outfit.recordings.begin(), outfit.recordings.end());
  }
}

void learn_from(const Clothes& a, const Clothes& b, crowd::Strangers& strangers) {
  for (const auto& [day, outfit] : a.days_)
    if (b.days_.contains(day)) strangers.add(outfit.appearance, b.days_.at(day).appearance);
}

double margin(const Clothes& a, const Clothes& b, const crowd::Strangers& strangers) {
  double best = -1;
  for (const auto& [day, one] : a.days_) {
    if (!b.days_.contains(day)) continue;
    const Clothes::Outfit& other = b.days_.at(day);
    if (std::min(one.appearance.weight(), other.appearance.weight()) < kLeastWeight) continue;
    if (std::ranges::any_of(one.recordings, [&](int recording) { return other.recordings.contains(recording); }))
      continue;
    best = std::max(best, similarity(one.appearance, other.appearance) - std::lerp(strangers.level(), 1, kNeededShare));
  }
  return best;
}

std::vector<std::pair<int, int>> dressed_alike(std::span<const Clothes* const> all, int count) {
  struct Day {
    std::vector<int> indices;
    std::vector<std::vector<float>> directions;
    std::set<int> recordings;
  };
  std::map<int, Day> days;
  for (int index = 0; index < std::ssize(all); ++index) {
    if (!all[index]) continue;
    for (const auto& [number, outfit] : all[index]->days_) {
      if (outfit.appearance.weight() < kLeastWeight) continue;
      Day& day = days[number];
      day.indices.push_back(index);
      normalise(day.directions.emplace_back(outfit.appearance.sum()));
      day.recordings.insert(outfit.recordings.begin(), outfit.recordings.end());
    }
  }
  std::vector<std::pair<int, int>> pairs;
  for (const auto& [number, day] : days) {
    if (day.recordings.size() < 2) continue;
    const std::vector<std::span<const float>> directions(day.directions.begin(), day.directions.end());
    for (const auto& [a, b] : nearest_pairs(directions, count, kNeededShare))
      pairs.emplace_back(day.indices[a], day.indices[b]);
  }
  return pairs;
}

}  // namespace egotrack
