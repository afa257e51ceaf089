#include "egotrack/output/shown_photos.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <span>

#include "egotrack/core/target.h"
#include "egotrack/output/facing.h"

namespace egotrack {
namespace {

constexpr int kPhotosOfTrack = 3, kShownStaysOfTargets = 8;

// One frame from each equal part of the track, unless another track has chosen one there.
void show_track(const Analysis& analysis, const Track& track, int photos, std::set<int>& shown) {
  const int size = track.sightings.size(), parts = std::min(size, photos);
  for (int part = 0; part < parts; ++part) {
    const std::span stretch(track.sightings.begin() + size * part / parts,
                            track.sightings.begin() + size * (part + 1) / parts);
    if (std::ranges::any_of(stretch, [&](const Sighting& one) { return shown.contains(one.frame); })) continue;
    shown.insert(std::ranges::max(stretch, {}, [&](const Sighting& one) { return likeness(analysis, one); }).frame);
  }
}

// Likewise, over the event's usable frames, or over those that can be shown if none is usable.
void show_event(const Analysis& analysis, Event event, int photos, std::set<int>& shown) {
  std::vector<int> usable, others;
  for (int frame = event.begin; frame < event.end; ++frame) {
    const Observation& observation = analysis.observations[frame];
    if (can_be_shown(observation)) (observation.condition == Condition::usable ? usable : others).push_back(frame);
  }
  const std::vector<int>& frames = usable.empty() ? others : usable;
  const int size = frames.size(), parts = std::min(size, photos);
  for (int part = 0; part < parts; ++part) {
    const int begin = size * part / parts, end = size * (part + 1) / parts;
    if (shown.lower_bound(frames[begin]) == shown.upper_bound(frames[end - 1])) shown.insert(frames[(begin + end) / 2]);
  }
}

// Following keeps no photos, so its longest stays get theirs here.
void show_targets(const Analysis& analysis, std::set<int>& shown) {
  std::vector<std::reference_wrapper<const Track>> stays;
  std::ranges::copy_if(analysis.tracks, std::back_inserter(stays), is_followed);
  std::ranges::stable_sort(stays, std::greater{}, [](const Track& track) { return track.sightings.size(); });
  for (const Track& track : stays | std::views::take(kShownStaysOfTargets))
    show_track(analysis, track, kPhotosOfTrack, shown);
}

}  // namespace

std::vector<int> shown_photos(const Analysis& analysis) {
  // A short track has the least choice, and its frames may serve the longer ones.
  std::vector<std::reference_wrapper<const Track>> tracks(analysis.tracks.begin(), analysis.tracks.end());
  std::ranges::stable_sort(tracks, {}, [](const Track& track) { return track.sightings.size(); });
  std::set<int> shown;
  for (const Track& track : tracks) show_track(analysis, track, kPhotosOfTrack, shown);
  for (const Event event : analysis.events) show_event(analysis, event, kPhotosOfEvent, shown);
  return {shown.begin(), shown.end()};
}

std::vector<int> lacking_photos(const Analysis& analysis, const std::vector<int>& kept) {
  std::set<int> shown(kept.begin(), kept.end()), identities_shown;
  show_targets(analysis, shown);
  const auto is_shown = [&](const Sighting& one) { return shown.contains(one.frame); };
  for (const Track& track : analysis.tracks) {
    if (track.identity && std::ranges::any_of(track.sightings, is_shown)) identities_shown.insert(*track.identity);
  }
  for (const Track& track : analysis.tracks) {
    if (!track.identity || identities_shown.insert(*track.identity).second) show_track(analysis, track, 1, shown);
  }
  for (const Event event : analysis.events) show_event(analysis, event, 1, shown);
  std::vector<int> lacking;
  std::ranges::set_difference(shown, kept, std::back_inserter(lacking));
  return lacking;
}

bool can_be_shown(const Observation& observation) {
  return observation.condition == Condition::usable || observation.condition == Condition::unusable;
}

double likeness(const Analysis& analysis, const Sighting& sighting) {
  constexpr double kSmallestFace = 20;  // Pixels. A smaller one is a blur.
  if (sighting.face.empty()) return -1 - 1 / (1 + sighting.confidence * sighting.body.side());
  if (sighting.face.side() < kSmallestFace) return -3 + sighting.face.side() / kSmallestFace;
  if (!sighting.detection) return 0;
  // Clear, turned to the camera, not enlarged and not cut by the photo's edge.
  const Observation& observation = analysis.observations[sighting.frame];
  const Detection& detection = observation.faces[*sighting.detection];
  const Box shown = sighting.face.grown(kShownFaceMargin);
  const double inside = intersection(shown, Box::whole(observation.width, observation.height)).area();
  if (!(inside > 0)) return 0;
  return (detection.score + detection.quality) * std::pow(inside / shown.area(), 3) *
         std::min<double>(sighting.face.side(), kShownFaceSide) /
         (1 + std::abs(turn_of(analysis, sighting).value_or(0)));
}

const Sighting* sighting_at(const Track& track, int frame) {
  const auto found = std::ranges::lower_bound(track.sightings, frame, {}, &Sighting::frame);
  return found != track.sightings.end() && found->frame == frame ? &*found : nullptr;
}

}  // namespace egotrack
