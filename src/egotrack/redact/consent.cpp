#include "egotrack/redact/consent.h"

#include <algorithm>
#include <set>

namespace egotrack::redaction {
namespace {

// Nearly all of the tracker's confusions of two people lie under this.
constexpr float kConfident = 0.5F;

// -1 if either face is unknown.
double cosine(std::span<const float> a, std::span<const float> b) { return a.empty() || b.empty() ? -1 : dot(a, b); }

// Confidence comes from other photos, so such a track has none, however clear its face.
bool is_lone(const Track& track) { return track.sightings.size() == 1; }

// For each frame, the other people who are about but not surely seen in it: a face there may be one of theirs.
std::vector<std::vector<int>> unaccounted(std::span<const int> own, std::span<const Track> tracks, int frames) {
  constexpr int kNearFrames = 2;
  std::vector<std::vector<int>> rivals(frames);
  const std::set<int> theirs(own.begin(), own.end());
  for (int track = 0; track < tracks.size(); ++track) {
    const std::vector<Sighting>& sightings = tracks[track].sightings;
    if (theirs.contains(track) || sightings.empty()) continue;
    const int end = std::min(sightings.back().frame + kNearFrames + 1, frames);
    for (int frame = std::max(sightings.front().frame - kNearFrames, 0); frame < end; ++frame)
      rivals[frame].push_back(track);
    for (const Sighting& sighting : sightings) {
      if (sighting.confidence >= kConfident) std::erase(rivals[sighting.frame], track);
    }
  }
  return rivals;
}

}  // namespace

MeanFace confident_face(std::span<const Sighting> sightings, std::span<const Observation> observations) {
  std::vector<Sighting> confident;
  std::ranges::copy_if(sightings, std::back_inserter(confident),
                       [](const Sighting& sighting) { return sighting.confidence >= kConfident; });
  return mean_face(confident, observations);
}

std::vector<int> recognise(const MeanFace& person, std::span<const Track> tracks,
                           std::span<const Observation> observations, double least_cosine) {
  constexpr double kDarkDoubt = 0.15, kSeenAgainDoubt = 0.05;
  std::vector<MeanFace> faces;
  std::multimap<double, int, std::greater<>> by_likeness;
  for (int track = 0; track < tracks.size(); ++track) {
    faces.push_back((is_lone(tracks[track]) ? mean_face : confident_face)(tracks[track].sightings, observations));
    by_likeness.emplace(cosine(faces.back().direction, person.direction), track);
  }

  std::vector<int> own;
  const MeanFace* best = nullptr;
  std::set<int> frames_taken;  // Nobody is twice in a picture.
  for (const auto& [likeness, track] : by_likeness) {
    const std::vector<Sighting>& sightings = tracks[track].sightings;
    // Dark and blurred faces of different people look alike.
    const double needed = least_cosine + kDarkDoubt * (1 - person.best_quality) * (1 - faces[track].best_quality);
    // The best track is a second portrait, and one in the recording's own light. A single face is too little for that,
    // on either side.
    const bool lone = is_lone(tracks[track]);
    const bool seen_again = best && !lone && likeness >= needed / 2 &&
                            cosine(faces[track].direction, best->direction) >= needed + kSeenAgainDoubt;
    const auto is_taken = [&](const Sighting& sighting) { return frames_taken.contains(sighting.frame); };
    if (!(likeness >= needed || seen_again) || std::ranges::any_of(sightings, is_taken)) continue;
    own.push_back(track);
    if (!best && !lone) best = &faces[track];
    for (const Sighting& sighting : sightings) frames_taken.insert(sighting.frame);
  }
  return own;
}

void add_kept_faces(std::span<const int> own, std::span<const Track> tracks, std::span<const Observation> observations,
                    KeptFaces& kept) {
  constexpr double kPlainlyTheirs = 0.4, kPlainLead = 0.15;
  if (own.empty()) return;
  std::vector<Sighting> sightings;
  for (const int track : own) std::ranges::copy(tracks[track].sightings, std::back_inserter(sightings));
  const bool only_lone = std::ranges::all_of(own, [&](int track) { return is_lone(tracks[track]); });
  const MeanFace person = (only_lone ? mean_face : confident_face)(sightings, observations);
  const std::vector<std::vector<int>> rivals = unaccounted(own, tracks, observations.size());
  std::vector<MeanFace> faces;
  faces.reserve(tracks.size());
  for (const Track& track : tracks) faces.push_back(confident_face(track.sightings, observations));

  for (const Sighting& sighting : sightings) {
    bool theirs = sighting.confidence >= kConfident || rivals[sighting.frame].empty();
    const Detection* face = sighting.detection ? &observations[sighting.frame].faces[*sighting.detection] : nullptr;
    if (face && !face->embedding.empty()) {
      const double likeness = cosine(face->embedding, person.direction);
      double lead = 1;
      for (const int rival : rivals[sighting.frame])
        lead = std::min(lead, likeness - cosine(face->embedding, faces[rival].direction));
      // The clearer a face is, the more it must look like them.
      const bool contradicts = lead < 0 || likeness < 0.5 * (face->quality - 0.4);
      theirs = !contradicts && (theirs || (likeness >= kPlainlyTheirs && lead >= kPlainLead));
    }
    if (theirs && !sighting.face.empty()) kept[sighting.frame].push_back({sighting.face, sighting.confidence});
  }
}

}  // namespace egotrack::redaction
