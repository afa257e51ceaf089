#include "egotrack/crowd/crowd.h"

#include <algorithm>
#include <map>

#include "egotrack/crowd/identities.h"
#include "egotrack/crowd/nobody.h"
#include "egotrack/crowd/paths.h"
#include "egotrack/crowd/swaps.h"
#include "egotrack/crowd/weak_hits.h"

namespace egotrack {
namespace {

using namespace crowd;

std::map<int, Sighting> sightings_of(const Clip& clip, const Identity& identity) {
  std::map<int, Sighting> by_frame;
  for (const BodyPart part : {kFace, kBody}) {
    for (const PathPoint& point : path_through(clip, part, identity[part])) {
      Sighting& sighting = by_frame[point.frame];
      sighting.frame = point.frame;
      sighting.confidence = std::max(sighting.confidence, point.confidence);
      (part == kFace ? sighting.face : sighting.body) = point.box;
      (part == kFace ? sighting.detection : sighting.body_detection) = point.detection;
    }
  }
  return by_frame;
}

void finish(Track& track) {
  track.sightings.shrink_to_fit();
  double sum = 0;
  for (const Sighting& sighting : track.sightings) sum += sighting.confidence;
  track.confidence = sum / track.sightings.size();
}

void add_tracks(const std::map<int, Sighting>& sightings, int identity, std::span<const Event> events,
                std::vector<Track>& tracks) {
  const std::size_t first = tracks.size();
  for (const auto& [frame, sighting] : sightings) {
    const int event = std::ranges::upper_bound(events, frame, {}, &Event::end) - events.begin();
    if (tracks.size() == first || tracks.back().event != event || tracks.back().sightings.back().frame != frame - 1)
      tracks.push_back({.event = event, .identity = identity});
    tracks.back().sightings.push_back(sighting);
  }
  std::ranges::for_each(std::span(tracks).subspan(first), finish);
}

}  // namespace

std::vector<Track> track_crowd(const Recording& recording, std::span<const Observation> observations,
                               std::span<const Event> events) {
  const Clip clip{recording.frames, observations};
  const std::vector<Tracklet> bodies = find_tracklets(clip, kBody);
  const AppearanceScales scales{AppearanceScale::of_faces(), AppearanceScale::of_bodies(clip, bodies)};

  std::vector<Tracklet> tracklets = find_tracklets(clip, kFace);
  for (const Tracklet& body : bodies)
    std::ranges::move(cut_at_swaps(clip, body, scales[kBody]), std::back_inserter(tracklets));
  std::erase_if(tracklets, [&](const Tracklet& tracklet) { return is_wearers(clip, tracklet); });
  std::ranges::stable_sort(tracklets, {}, &Tracklet::first);

  std::vector<Identity> identities = find_identities(clip, tracklets, scales);
  std::erase_if(identities, [&](const Identity& identity) { return is_clutter(clip, identity); });
  add_weak_hits(clip, identities);

  std::vector<Track> tracks;
  for (int i = 0; i < std::ssize(identities); ++i) add_tracks(sightings_of(clip, identities[i]), i, events, tracks);
  std::ranges::stable_sort(tracks, {}, [](const Track& track) { return track.sightings.front().frame; });
  return tracks;
}

}  // namespace egotrack
