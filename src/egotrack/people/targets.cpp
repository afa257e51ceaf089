#include "egotrack/people/targets.h"

#include <algorithm>
#include <map>
#include <set>

namespace egotrack {
namespace {

constexpr double kSamePlaceFit = 0.5;  // Here even another person's sighting is the target's, counted twice.
constexpr int kTellingFrames = 15;     // Fewer frames on the target may be a passing in front of it.
constexpr double kLongestGapS = 1;     // Within a track.

using Sightings = std::map<int, Sighting>;  // By frame.

// From 0 to 1 for a face in the upper half of the body, by how near its middle line it is.
double centrality(const Box& face, const Box& body) {
  const Box upper_half{body.left, body.top, body.width, body.height / 2};
  if (intersection(face, upper_half).area() < face.area() / 2 || face.height < body.height / 16) return 0;
  return 1 - std::abs(face.centre().x - body.centre().x) / body.width;
}

// Takes the parts that the target's sighting lacks, and the detections behind all of them.
void complete(Sighting& own, const Sighting& other) {
  if (own.face.empty()) own.face = other.face;
  if (own.body.empty()) own.body = other.body;
  own.detection = other.detection;
  own.body_detection = other.body_detection;
}

// Gathers into one target what the recording's tracks have of the same person.
class Gathering {
 public:
  Gathering(const FollowedTarget& target, std::vector<Track>& tracks) : tracks_(tracks) {
    for (const Sighting& sighting : target.sightings) own_[sighting.frame] = sighting;
    std::map<int, int> by_identity;
    for (int track = 0; track < std::ssize(tracks); ++track) {
      const std::optional<int> identity = tracks[track].identity;
      const int person = identity ? by_identity.try_emplace(*identity, track).first->second : track;
      others_[person].tracks.push_back(track);
      for (const Sighting& sighting : tracks[track].sightings) compare(person, sighting);
    }
    for (const auto& [frame, closest] : closest_) ++others_[closest.person].on_target;
  }

  // Takes them out of the tracks.
  Sightings gather() && {
    std::vector<std::pair<int, int>> surest_first;
    surest_first.reserve(others_.size());
    for (const auto& [person, other] : others_) surest_first.emplace_back(-other.on_target, person);
    std::ranges::sort(surest_first);
    const int followed_frames = own_.size();
    for (const auto& [rank, person] : surest_first) {
      const bool same = is_target(others_[person], followed_frames);
      for (const int track : others_[person].tracks) {
        if (!same && is_followed(tracks_[track])) continue;
        std::erase_if(tracks_[track].sightings, [&](const Sighting& sighting) { return take(sighting, person, same); });
      }
    }
    std::erase_if(tracks_, [](const Track& track) { return track.sightings.empty(); });
    return std::move(own_);
  }

 private:
  struct Other {
    std::vector<int> tracks;
    int frames = 0, with_target = 0, on_target = 0;
  };
  struct Closest {
    int person = 0;
    double fit = 0;
  };

  void compare(int person, const Sighting& sighting) {
    ++others_[person].frames;
    const auto own = own_.find(sighting.frame);
    if (own == own_.end()) return;
    ++others_[person].with_target;
    const double fit = fit_to_target(sighting, own->second);
    if (fit >= kLeastTargetFit && fit > closest_[sighting.frame].fit) closest_[sighting.frame] = {person, fit};
  }

  // Two who were seen side by side are not both the target, even if it slipped from one to the other.
  bool is_target(const Other& other, int followed_frames) const {
    const int telling = std::min({kTellingFrames, other.frames / 2, followed_frames / 2});
    if (2 * other.on_target <= other.with_target || other.on_target < telling) return false;
    int side_by_side = 0;
    for (const int track : other.tracks) {
      for (const Sighting& sighting : tracks_[track].sightings) side_by_side += taken_.count(sighting.frame);
    }
    return side_by_side < kTellingFrames;
  }

  bool take(const Sighting& sighting, int person, bool same_person) {
    const auto closest = closest_.find(sighting.frame);
    const bool on_target = closest != closest_.end() && closest->second.person == person;
    if (!same_person && !(on_target && closest->second.fit >= kSamePlaceFit)) return false;
    if (same_person) taken_.insert(sighting.frame);
    Sighting& own = own_.try_emplace(sighting.frame, sighting).first->second;
    if (on_target) complete(own, sighting);
    return true;
  }

  std::vector<Track>& tracks_;
  Sightings own_;
  std::map<int, Other> others_;     // By their first track.
  std::map<int, Closest> closest_;  // By frame.
  std::set<int> taken_;             // The frames of those who were judged to be the target.
};

// Gives sightings the faces that were detected on them and belong to no track.
void attach_faces(Sightings& sightings, std::span<const Track> tracks, std::span<const Observation> observations) {
  std::set<std::pair<int, int>> tracked;
  for (const Track& track : tracks) {
    for (const Sighting& other : track.sightings) {
      if (other.detection) tracked.emplace(other.frame, *other.detection);
    }
  }
  for (auto& [frame, sighting] : sightings) {
    if (sighting.detection || sighting.body_detection) continue;
    const Sighting followed = sighting;
    double best = kLeastTargetFit;
    for (int index = 0; index < std::ssize(observations[frame].faces); ++index) {
      const Detection& face = observations[frame].faces[index];
      const double fit = fit_to_target({.face = face.box}, followed);
      if (fit < best || face.embedding.empty() || tracked.contains({frame, index})) continue;
      best = fit;
      complete(sighting = followed, {.face = face.box, .detection = index});
    }
  }
}

// One track for each stay in view within an event.
void add_tracks(const Sightings& sightings, int identity, const Analysis& analysis, std::vector<Track>& tracks) {
  const std::vector<Frame>& frames = analysis.recording.frames;
  const std::size_t first = tracks.size();
  for (int event = 0; const auto& [frame, sighting] : sightings) {
    if (analysis.observations[frame].condition == Condition::excluded) continue;
    while (!analysis.events[event].contains(frame)) ++event;
    const auto goes_on = [&](const Track& track) {
      const int last = track.sightings.back().frame;
      return track.event == event && (frame == last + 1 || frames[frame].time_s - frames[last].time_s <= kLongestGapS);
    };
    if (tracks.size() == first || !goes_on(tracks.back())) tracks.push_back({.event = event, .identity = identity});
    Track& track = tracks.back();
    track.sightings.push_back(sighting);
    track.confidence += (sighting.confidence - track.confidence) / track.sightings.size();
  }
}

}  // namespace

double fit_to_target(const Sighting& sighting, const Sighting& target) {
  const bool face = !target.face.empty();
  if (const Box& same_part = face ? sighting.face : sighting.body; !same_part.empty()) {
    return iou(same_part, target.box());
  }
  const double central = face ? centrality(target.face, sighting.body) : centrality(sighting.face, target.body);
  return central * kSamePlaceFit * 0.99;  // Never as sure as boxes that coincide.
}

std::vector<Track> with_targets(const Analysis& analysis, std::span<const FollowedTarget> targets) {
  std::vector<Track> tracks = analysis.tracks;
  if (targets.empty()) return tracks;
  for (int identity = -1; const FollowedTarget& target : targets) {
    Sightings sightings = Gathering(target, tracks).gather();
    attach_faces(sightings, tracks, analysis.observations);
    add_tracks(sightings, identity--, analysis, tracks);
  }
  std::ranges::stable_sort(tracks, {}, [](const Track& track) { return track.sightings.front().frame; });
  return tracks;
}

bool was_followed(const Person& person, std::span<const Analysis> analyses) {
  return std::ranges::any_of(person.tracks,
                             [&](TrackRef ref) { return is_followed(analyses[ref.recording].tracks[ref.track]); });
}

}  // namespace egotrack
