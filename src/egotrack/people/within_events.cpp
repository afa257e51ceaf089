#include "egotrack/people/within_events.h"

#include <algorithm>

#include "egotrack/core/target.h"

namespace egotrack {

void settle_within_events(Analysis& analysis, const LinkOptions& options) {
  std::vector<std::vector<Track>> by_event(analysis.events.size());
  for (Track& track : analysis.tracks) by_event[track.event].push_back(std::move(track));

  std::vector<Track> settled;
  for (int identity = 0; std::vector<Track>& tracks : by_event) {
    analysis.tracks = std::move(tracks);
    const std::span<const Analysis> event(&analysis, 1);
    for (const Person& person :
         (options.recognise ? link_tracks(event, options.models) : keep_tracks_apart(event)).persons) {
      for (const TrackRef ref : person.tracks) {
        Track& track = analysis.tracks[ref.track];
        if (!is_followed(track)) track.identity = identity;  // The user has asked for a target to be followed on.
        if (!person.thing) settled.push_back(std::move(track));
      }
      ++identity;
    }
  }
  analysis.tracks = std::move(settled);
}

}  // namespace egotrack
