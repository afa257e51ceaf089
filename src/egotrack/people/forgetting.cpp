#include "egotrack/people/forgetting.h"

#include <algorithm>
#include <set>

#include "egotrack/bags/mean_face.h"
#include "egotrack/people/agreement.h"
#include "egotrack/people/likeness.h"

namespace egotrack {
namespace {

// A track that lies this much on the person's places is theirs to its ends.
constexpr double kTheirShare = 2.0 / 3;
constexpr double kPictureReach = 2.5;  // A face's picture lies within its box grown by this.

using Frames = std::set<std::pair<int, int>>;

bool is_at(std::span<const Sighting> places, const Sighting& sighting) {
  return std::ranges::any_of(std::ranges::equal_range(places, sighting.frame, {}, &Sighting::frame),
                             [&](const Sighting& place) { return agreement(place, sighting) > 0; });
}

bool would_show(std::span<const Sighting> places, int frame, const Box& picture) {
  return std::ranges::any_of(std::ranges::equal_range(places, frame, {}, &Sighting::frame),
                             [&](const Sighting& place) { return intersection(place.box(), picture).area() > 0; });
}

// Finds the person's sightings, and then what is left over in the events where they were.
class ForgottenSearch {
 public:
  ForgottenSearch(const Analysis& analysis, std::span<const Sighting> places, std::span<const PastSighting> others)
      : analysis_(analysis), places_(places), others_(others) {
    for (int track = 0; track < std::ssize(analysis.tracks); ++track) sort_out(track);
    for (const Event& event : analysis.events) {
      const auto first = std::ranges::lower_bound(places, event.begin, {}, &Sighting::frame);
      if (first == places.end() || !event.contains(first->frame)) continue;
      for (int frame = event.begin; frame < event.end; ++frame) erasure_.photos.push_back(frame);
    }
  }

  Erasure finish(std::span<const float> face) && {
    for (int frame = 0; frame < std::ssize(analysis_.observations); ++frame) {
      const Observation& observation = analysis_.observations[frame];
      const bool in_their_event = std::ranges::binary_search(erasure_.photos, frame);
      for (int index = 0; index < std::ssize(observation.faces); ++index) {
        const Detection& found = observation.faces[index];
        const bool claimed = others_faces_.contains({frame, index});
        const bool alike = !face.empty() && !found.embedding.empty() && dot(face, found.embedding) >= kSamePersonCosine;
        if (!claimed && (alike || in_their_event || their_faces_.contains({frame, index}))) {
          erasure_.faces.emplace_back(frame, index);
        } else if (would_show(places_, frame, found.box.grown(kPictureReach))) {
          erasure_.face_pictures.emplace_back(frame, index);
        }
      }
      for (int index = 0; in_their_event && index < std::ssize(observation.bodies); ++index) {
        if (!others_bodies_.contains({frame, index})) {
          erasure_.bodies.emplace_back(frame, index);
        } else if (would_show(places_, frame, observation.bodies[index].box)) {
          erasure_.body_pictures.emplace_back(frame, index);
        }
      }
    }
    return std::move(erasure_);
  }

 private:
  bool is_anothers(const Sighting& sighting) const {
    double theirs = 0, anothers = 0;
    for (const Sighting& place : std::ranges::equal_range(places_, sighting.frame, {}, &Sighting::frame))
      theirs = std::max(theirs, iou(place.box(), sighting.box()));
    for (const PastSighting& other : std::ranges::equal_range(others_, sighting.frame, {}, &PastSighting::frame))
      anothers = std::max(anothers, iou(other.box, sighting.box()));
    return anothers >= kSameBoxIou && anothers > theirs;
  }

  void sort_out(int track) {
    const std::vector<Sighting>& sightings = analysis_.tracks[track].sightings;
    const auto is_theirs = [&](const Sighting& sighting) { return is_at(places_, sighting); };
    const bool whole = std::ranges::count_if(sightings, is_theirs) >= kTheirShare * sightings.size();
    for (const Sighting& sighting : sightings) {
      const int frame = sighting.frame;
      if ((whole || is_theirs(sighting)) && !is_anothers(sighting)) {
        erasure_.sightings.emplace_back(frame, track);
        if (sighting.detection) their_faces_.emplace(frame, *sighting.detection);
        continue;
      }
      if (sighting.detection) others_faces_.emplace(frame, *sighting.detection);
      if (sighting.body_detection) others_bodies_.emplace(frame, *sighting.body_detection);
      const Box picture = sighting.face.empty() ? sighting.body : sighting.face.grown(kPictureReach);
      if (would_show(places_, frame, picture)) erasure_.sighting_pictures.emplace_back(frame, track);
    }
  }

  const Analysis& analysis_;
  std::span<const Sighting> places_;
  std::span<const PastSighting> others_;
  Frames their_faces_, others_faces_, others_bodies_;
  Erasure erasure_;
};

}  // namespace

Erasure erasure_of(const Analysis& analysis, std::span<const Sighting> places, std::span<const float> face,
                   std::span<const PastSighting> others) {
  return ForgottenSearch(analysis, places, others).finish(face);
}

std::vector<Sighting> faces_at(const Analysis& analysis, std::span<const Sighting> places) {
  std::vector<Sighting> found;
  for (const Sighting& place : places) {
    for (int index = 0; const Detection& face : analysis.observations[place.frame].faces) {
      if (!place.face.empty() && agreement(place, {.face = face.box}) > 0)
        found.push_back({place.frame, face.box, face.score, index});
      ++index;
    }
  }
  return found;
}

bool has_face(const Person& person, std::span<const Analysis> analyses, std::span<const float> face) {
  const auto likeness_of = [&](TrackRef ref) {
    return Likeness(analyses[ref.recording], ref.recording, analyses[ref.recording].tracks[ref.track]);
  };
  Likeness pooled = likeness_of(person.tracks.front());
  for (const TrackRef ref : std::span(person.tracks).subspan(1)) pooled.absorb(likeness_of(ref));
  return !face.empty() && !pooled.direction().empty() && dot(face, pooled.direction()) >= kSamePersonCosine;
}

}  // namespace egotrack
