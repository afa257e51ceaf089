#include "egotrack/output/findings.h"

#include <algorithm>
#include <utility>

#include "egotrack/output/wording.h"

namespace egotrack {

Findings::Findings(const Results& results)
    : results_(results), looking_(results.analyses, results.persons, results.gaze) {
  for (const Analysis& analysis : results.analyses) {
    timelines_.emplace_back(analysis.recording);
    appearances_.emplace_back(analysis.events.size());
    company_.emplace_back(analysis.recording.frames.size());
  }
  auto presences = find_encounters(results.analyses, timelines_, results.persons, results.encounter_options);
  for (int index = 0; index < presences.size(); ++index) {
    if (presences[index].encounters.empty()) continue;
    profiles_.push_back(profile_of(results.persons[index], std::move(presences[index])));
  }
  std::ranges::sort(profiles_, {}, [](const Profile& profile) { return profile.presence.person; });
  for (const Profile& profile : profiles_) place(profile);
}

Profile Findings::profile_of(const Person& person, Presence presence) const {
  Profile profile{.presence = std::move(presence), .tracks = person.tracks, .name = person.name, .role = person.role};
  std::ranges::sort(profile.tracks);
  for (const Encounter& encounter : profile.presence.encounters) {
    profile.whole += encounter.whole;
    profile.in_view += encounter.in_view;
    profile.recordings.insert(encounter.recording);
    for (const int frame : encounter.seen) {
      if (auto day = date(encounter.recording, timeline(encounter.recording).start_s(frame))) {
        profile.dates.insert(std::move(*day));
      } else {
        profile.seen_undated = true;
      }
    }
  }
  return profile;
}

void Findings::place(const Profile& profile) {
  for (const TrackRef ref : profile.tracks) appearances_[ref.recording][track(ref).event].push_back({ref, &profile});
  if (!is_company(profile.presence.kind)) return;
  for (const Encounter& encounter : profile.presence.encounters) {
    auto& company = company_[encounter.recording];
    for (const int frame : encounter.seen) company[frame].anyone_in_view = true;
    if (profile.presence.kind != Kind::companion) continue;
    for (int frame = encounter.frames.begin; frame < encounter.frames.end; ++frame) ++company[frame].companions;
  }
}

void Findings::add(TimeUse& use, int recording, FrameRange frames) const {
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    const Tally tally = timeline(recording).tally(frame);
    const Condition condition = analysis(recording).observations[frame].condition;
    if (condition == Condition::excluded) {
      use.excluded += tally;
      continue;
    }
    use.recorded += tally;
    if (condition != Condition::usable) {
      (condition == Condition::damaged ? use.damaged : use.unusable) += tally;
      continue;
    }
    use.usable += tally;
    const auto [companions, anyone_in_view] = company_[recording][frame];
    if (companions > 0) {
      (companions > 1 ? use.group : use.one_companion) += tally;
    } else {
      (anyone_in_view ? use.passers_by : use.nobody_seen) += tally;
    }
  }
}

TimeUse Findings::time_use(int recording, FrameRange frames) const {
  TimeUse use;
  add(use, recording, frames);
  return use;
}

TimeUse Findings::time_use(int recording) const { return time_use(recording, all_frames(recording)); }

TimeUse Findings::time_use() const {
  TimeUse use;
  for (int recording = 0; recording < recordings(); ++recording) add(use, recording, all_frames(recording));
  return use;
}

std::optional<std::string> Findings::date(int recording, std::optional<double> time_s) const {
  if (!time_s || !analysis(recording).recording.dated) return {};
  return iso_date(*time_s);
}

}  // namespace egotrack
