#include "egotrack/exchange/tiers.h"

#include <algorithm>
#include <format>
#include <set>

#include "egotrack/exchange/xml.h"

namespace egotrack {
namespace {

void add_to_runs(std::vector<FrameRange>& runs, int frame, bool may_join) {
  if (may_join && !runs.empty() && runs.back().end == frame) {
    ++runs.back().end;
  } else {
    runs.push_back({frame, frame + 1});
  }
}

bool has_bodies(const Analysis& analysis) {
  return std::ranges::any_of(analysis.tracks, [](const Track& track) {
    return std::ranges::any_of(track.sightings, [](const Sighting& sighting) { return !sighting.body.empty(); });
  });
}

// In order, as recording and frame.
std::vector<std::pair<int, int>> frames_with_face(const Person& person, std::span<const Analysis> analyses) {
  std::vector<std::pair<int, int>> frames;
  for (const auto [recording, track] : person.tracks) {
    for (const Sighting& sighting : analyses[recording].tracks[track].sightings) {
      if (!sighting.face.empty()) frames.emplace_back(recording, sighting.frame);
    }
  }
  std::ranges::sort(frames);
  return frames;
}

}  // namespace

std::string_view name_of(Coded coded) {
  constexpr std::string_view kNames[] = {"encounter", "face in view", "in view"};
  return kNames[static_cast<int>(coded)];
}

PersonLabels labels_of(std::span<const Person> persons) {
  PersonLabels labels;
  std::set<std::string> taken;
  for (const Person& person : persons) taken.insert(labels[person.number] = std::format("person {}", person.number));
  for (const Person& person : persons) {
    std::string name = fit_for_xml(person.name);
    if (name.empty() || name == labels[person.number]) continue;
    while (!taken.insert(name).second) name += std::format(" ({})", person.number);
    labels[person.number] = name;
  }
  return labels;
}

std::vector<std::vector<Tier>> tiers_of(std::span<const Analysis> analyses, std::span<const Person> persons,
                                        const EncounterOptions& options) {
  std::vector<Timeline> timelines;
  for (const Analysis& analysis : analyses) timelines.emplace_back(analysis.recording);
  const std::vector<Presence> presences = find_encounters(analyses, timelines, persons, options);

  std::vector<std::map<std::pair<int, Coded>, Tier>> by_person(analyses.size());
  for (int index = 0; index < persons.size(); ++index) {
    const Presence& presence = presences[index];
    if (!is_company(presence.kind)) continue;
    const auto faces = frames_with_face(persons[index], analyses);
    for (const Encounter& encounter : presence.encounters) {
      const int recording = encounter.recording;
      const auto runs_of = [&](Coded coded) -> auto& {
        return by_person[recording]
            .try_emplace({presence.person, coded}, presence.person, presence.kind, coded)
            .first->second.runs;
      };
      auto &whole = runs_of(Coded::encounter), &face = runs_of(Coded::face_in_view), &seen = runs_of(Coded::in_view);
      for (int frame = encounter.frames.begin; frame < encounter.frames.end; ++frame) {
        if (analyses[recording].observations[frame].condition == Condition::excluded) continue;
        add_to_runs(whole, frame, frame > encounter.frames.begin);
      }
      for (const int frame : encounter.seen) {
        const bool may_join = !std::ranges::binary_search(timelines[recording].pauses(), frame);
        add_to_runs(seen, frame, may_join);
        if (std::ranges::binary_search(faces, std::pair(recording, frame))) add_to_runs(face, frame, may_join);
      }
    }
  }

  std::vector<std::vector<Tier>> tiers(analyses.size());
  for (int recording = 0; recording < analyses.size(); ++recording) {
    const bool bodies = has_bodies(analyses[recording]);
    for (auto& [key, tier] : by_person[recording]) {
      if (bodies || tier.coded != Coded::in_view) tiers[recording].push_back(std::move(tier));
    }
  }
  return tiers;
}

Spans played_ms(const Tier& tier, const PlayedPart& part) {
  Spans list;
  for (const FrameRange run : tier.runs) {
    const int begin = std::max(run.begin, part.frames.begin), end = std::min(run.end, part.frames.end);
    if (begin < end) extend(list, {part.shown(begin).begin, part.shown(end - 1).end});
  }
  return covered(list);
}

}  // namespace egotrack
