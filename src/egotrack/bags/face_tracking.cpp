#include "egotrack/bags/face_tracking.h"

#include <algorithm>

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
  std::vector<Observation> widened(observations.begin(), observations.end());
  const auto track = [&] {
    EbotResult result = track_with_ebot(widened, events, FaceMatcher(widened, events, means), options, progress);
    mark_filled_in(result.tracks, observations);
    if (means.handovers) cut_at_handovers(result.tracks, observations);
    return result;
  };
  if (means.detect_again || means.match_deeply)
    look_again(widened, events, track().tracks, frames, detector, means, progress);
  return track();
}

}  // namespace egotrack
