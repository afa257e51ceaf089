#include "egotrack/people/encounters.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "egotrack/core/errors.h"
#include "egotrack/people/targets.h"

namespace egotrack {
namespace {

// In a recording without times, a gap is counted in photos at the pace of most wearable cameras. This decides only
// where an encounter is cut, and never becomes a duration.
constexpr double kAssumedIntervalS = 30;

// Nobody could be a companion in a short clip otherwise.
constexpr double kCompanionShareOfVideo = 1.0 / 3;

// By the clock, so that a long pause ends an encounter although it adds no time.
double out_of_view_s(const Timeline& timeline, int seen, int seen_next) {
  const auto left_s = timeline.end_s(seen) ? timeline.end_s(seen) : timeline.start_s(seen);
  const auto back_s = timeline.start_s(seen_next);
  return left_s && back_s ? *back_s - *left_s : (seen_next - seen - 1) * kAssumedIntervalS;
}

std::vector<Encounter> encounters_of(const Person& person, std::span<const Analysis> analyses,
                                     std::span<const Timeline> timelines, double max_gap_s) {
  constexpr double kRoundingS = 1e-3;
  std::set<std::pair<int, int>> seen;
  for (const auto [recording, track] : person.tracks) {
    for (const Sighting& sighting : analyses[recording].tracks[track].sightings)
      seen.emplace(recording, sighting.frame);
  }

  std::vector<Encounter> encounters;
  for (const auto& [recording, frame] : seen) {
    const Timeline& timeline = timelines[recording];
    const bool goes_on = !encounters.empty() && encounters.back().recording == recording &&
                         out_of_view_s(timeline, encounters.back().seen.back(), frame) <= max_gap_s + kRoundingS;
    if (!goes_on) encounters.push_back({.recording = recording, .frames = {frame, frame}});

    Encounter& encounter = encounters.back();
    for (int passed = encounter.frames.end; passed <= frame; ++passed) {
      if (analyses[recording].observations[passed].condition != Condition::excluded)
        encounter.whole += timeline.tally(passed);
    }
    encounter.in_view += timeline.tally(frame);
    encounter.frames.end = frame + 1;
    encounter.seen.push_back(frame);
  }
  return encounters;
}

bool makes_a_companion(const Tally& in_view, const Recording& recording, const EncounterOptions& options) {
  double needed_s = options.companion_s;
  if (recording.medium == Medium::video) {
    const double length_s = recording.frames.back().time_s - recording.frames.front().time_s;
    needed_s = std::min(needed_s, kCompanionShareOfVideo * length_s);
  }
  const Seconds in_view_s = in_view.seconds();
  return in_view.photos >= options.companion_photos && (!in_view_s || *in_view_s >= needed_s);
}

Kind kind_of(const Person& person, std::span<const Encounter> encounters, std::span<const Analysis> analyses,
             const EncounterOptions& options) {
  if (person.thing) return Kind::thing;
  if (was_followed(person, analyses)) return Kind::companion;
  const bool stayed = std::ranges::any_of(encounters, [&](const Encounter& encounter) {
    return makes_a_companion(encounter.in_view, analyses[encounter.recording].recording, options);
  });
  return stayed ? Kind::companion : Kind::passer_by;
}

}  // namespace

void EncounterOptions::check() const {
  // Written this way round to reject NaN as well.
  if (!(max_gap_s >= 0)) {
    throw UsageError(std::format("The gap that an encounter bridges must be 0 s or more, not {}", max_gap_s));
  }
  if (!(companion_s >= 0)) {
    throw UsageError(std::format("A companion's time in view must be 0 s or more, not {}", companion_s));
  }
  if (companion_photos < 1) {
    throw UsageError(std::format("A companion's number of photos must be 1 or more, not {}", companion_photos));
  }
}

std::vector<Presence> find_encounters(std::span<const Analysis> analyses, std::span<const Timeline> timelines,
                                      std::span<const Person> persons, const EncounterOptions& options) {
  options.check();
  std::vector<Presence> presences;
  presences.reserve(persons.size());
  for (const Person& person : persons) {
    auto encounters = encounters_of(person, analyses, timelines, options.max_gap_s);
    const Kind kind = kind_of(person, encounters, analyses, options);
    presences.push_back({person.number, kind, std::move(encounters)});
  }
  return presences;
}

}  // namespace egotrack
