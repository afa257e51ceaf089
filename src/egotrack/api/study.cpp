#include "egotrack/api/study.h"

#include <algorithm>

#include "egotrack/jobs/link.h"
#include "egotrack/output/findings.h"

namespace egotrack::api {
namespace {

std::vector<Sighting> sightings_in(const egotrack::Encounter& encounter, const Profile& profile,
                                   const Findings& findings) {
  std::vector<Sighting> sightings;
  for (const TrackRef ref : profile.tracks) {
    if (ref.recording != encounter.recording) continue;
    std::ranges::copy_if(findings.track(ref).sightings, std::back_inserter(sightings),
                         [&](const Sighting& sighting) { return encounter.frames.contains(sighting.frame); });
  }
  std::ranges::stable_sort(sightings, {}, &Sighting::frame);
  return sightings;
}

Person person_of(const Profile& profile, const Findings& findings) {
  Person person{profile.presence.person, std::string(name_of(profile.presence.kind)), profile.name, profile.role};
  for (const egotrack::Encounter& encounter : profile.presence.encounters) {
    person.encounters.push_back({encounter.recording, encounter.frames, encounter.whole.seconds(),
                                 encounter.in_view.seconds(), sightings_in(encounter, profile, findings)});
  }
  return person;
}

}  // namespace

Study read_study(const std::filesystem::path& folder) try {
  const auto stored = egotrack::Study::open_to_read(folder);
  const std::vector<Analysis> analyses = stored.analyses();
  const Linking linking = stored.linking();
  const Results results = results_of(stored, folder, analyses, linking);
  const Findings findings(results);
  Study study;
  for (const Analysis& analysis : analyses) study.recordings.push_back(analysis.recording);
  for (const Profile& profile : findings.profiles()) study.people.push_back(person_of(profile, findings));
  return study;
} catch (...) {
  egotrack::Study::rethrow_explained(folder);
}

}  // namespace egotrack::api
