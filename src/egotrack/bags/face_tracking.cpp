#include "egotrack/bags/face_tracking.h"

#include <algorithm>
#include <set>

#include "egotrack/bags/face_matcher.h"
#include "egotrack/bags/mean_face.h"
#include "egotrack/bags/second_look.h"

namespace egotrack {
namespace {

// The gap across which a track's face changes most, if it changes as from one person to another.
std::optional<int> find_handover(std::span<const Sighting> sightings, std::span<const Observation> observations) {
  constexpr int kCompared = 10;  // Sightings on each side.
  constexpr double kLeastTrust = 1;
  std::optional<int> handover;
  double least_cosine = kSamePersonCosine;
  for (int cut = 1; cut < sightings.size(); ++cut) {
    if (sightings[cut].frame == sightings[cut - 1].frame + 1) continue;
    const MeanFace before = mean_face(sightings.first(cut).last(std::min(cut, kCompared)), observations);
    const MeanFace after =
        mean_face(sightings.subspan(cut, std::min<int>(sightings.size() - cut, kCompared)), observations);
    if (std::min(before.trust, after.trust) < kLeastTrust) continue;
    if (const double cosine = dot(before.direction, after.direction); cosine < least_cosine) {
      least_cosine = cosine;
      handover = cut;
    }
  }
  return handover;
}

// Someone who takes another's place never competes with them in a photo, and pair by pair the two may pass for one.
// Their mean faces tell them apart.
void cut_at_handovers(std::vector<Track>& tracks, std::span<const Observation> observations) {
  for (int index = 0; index < tracks.size(); ++index) {
    while (const auto cut = find_handover(tracks[index].sightings, observations)) {
      Track later = tracks[index];
      later.sightings.erase(later.sightings.begin(), later.sightings.begin() + *cut);
      tracks[index].sightings.resize(*cut);
      tracks.insert(tracks.begin() + index + 1, std::move(later));
    }
  }
}

// The faces that the second look added are not among the detections.
void mark_filled_in(std::span<Track> tracks, std::span<const Observation> observations) {
  for (Track& track : tracks) {
    for (Sighting& sighting : track.sightings) {
      if (sighting.detection >= observations[sighting.frame].faces.size()) sighting.detection.reset();
    }
  }
}

// Of tracks or traces, which stay in the order of their events.
template <typename Part>
void replace_events(std::vector<Part>& parts, const std::set<int>& events, std::vector<Part> new_parts) {
  std::erase_if(parts, [&](const Part& part) { return events.contains(part.event); });
  std::ranges::move(new_parts, std::back_inserter(parts));
  std::ranges::stable_sort(parts, {}, &Part::event);
}

}  // namespace

EbotOptions face_options() {
  return {.seed_score = 0.75,
          .reach = 20,
          .confident_score = 0.35,
          .bag_similarity = 0.35,
          .bag_density = 0,
          .bag_seeds = 2,
          .occlusion_level = 0.3,
          .occlusion_penalty = 0,  // People look away all the time, which says nothing of who they are.
          .regroup_rounds = 2,
          .closest_first = 1,
          .sure_score = 0.85,
          .vote_fading = 0.5,
          .vote_doubt = 0.5};
}

EbotResult track_faces(std::span<const Observation> observations, std::span<const Event> events,
                       const FrameSource& frames, const FaceDetector& detector, const EbotOptions& options,
                       const Means& means, const Progress& progress) {
  const auto track = [&](std::span<const Observation> seen) {
    EbotResult result = track_with_ebot(seen, events, FaceMatcher(seen, events, means), options, progress);
    mark_filled_in(result.tracks, observations);
    if (means.handovers) cut_at_handovers(result.tracks, observations);
    return result;
  };
  EbotResult result = track(observations);
  if (!means.detect_again && !means.match_deeply) return result;

  const auto changed = look_again(observations, events, result.tracks, frames, detector, means, progress);
  std::vector<Observation> widened(observations.size());  // An event left without faces is not tracked again.
  std::set<int> changed_events;
  for (int event = 0; event < events.size(); ++event) {
    const auto [begin, end] = events[event];
    if (changed.lower_bound(begin) == changed.lower_bound(end)) continue;
    changed_events.insert(event);
    for (int frame = begin; frame < end; ++frame)
      widened[frame] = changed.contains(frame) ? changed.at(frame) : observations[frame];
  }
  EbotResult again = track(widened);
  replace_events(result.tracks, changed_events, std::move(again.tracks));
  replace_events(result.trace, changed_events, std::move(again.trace));
  return result;
}

}  // namespace egotrack
