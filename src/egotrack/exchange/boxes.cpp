#include "egotrack/exchange/boxes.h"

#include <algorithm>

#include "egotrack/core/target.h"

namespace egotrack {

std::vector<PeopleInRecording> people_by_recording(std::span<const Analysis> analyses,
                                                   std::span<const Person> persons) {
  std::vector<PeopleInRecording> recordings;
  for (const Analysis& analysis : analyses) recordings.push_back({&analysis});
  for (const Person& person : persons) {
    if (person.thing) continue;
    for (const auto [recording, track] : person.tracks) {
      recordings[recording].tracks.push_back({person.number, &analyses[recording].tracks[track]});
    }
  }
  return recordings;
}

std::vector<BoxKind> boxes_to_write(const PeopleInRecording& people) {
  const auto has_body = [](const PeopleInRecording::PersonTrack& entry) {
    return std::ranges::any_of(entry.track->sightings, [](const Sighting& sighting) { return !sighting.body.empty(); });
  };
  const bool bodies =
      people.analysis->recording.medium == Medium::video && std::ranges::any_of(people.tracks, has_body);
  std::vector<BoxKind> kinds;
  for (const auto& entry : people.tracks) {
    // The user has chosen which part of a followed target matters.
    const bool followed = is_followed(*entry.track);
    kinds.push_back(people.boxes.value_or((followed ? has_body(entry) : bodies) ? BoxKind::body : BoxKind::face));
  }
  return kinds;
}

}  // namespace egotrack
