#include "egotrack/people/encounters.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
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

// The encounters whose ends the user has moved, each cut short where a later one overlaps it.
class MovedEncounters {
 public:
  explicit MovedEncounters(std::span<const MovedEnds> moves) {
    for (int index = 0; const auto& [recording, from, to] : moves) {
      std::vector<int>& owners = owners_[recording];
      owners.resize(std::max<int>({from.end, to.end, static_cast<int>(owners.size())}), kUntouched);
      std::fill_n(owners.begin() + from.begin, from.size(), kLeftOut);
      std::fill_n(owners.begin() + to.begin, to.size(), index++);
    }
  }

  bool touch(int recording, FrameRange frames) const {
    if (!owners_.contains(recording)) return false;
    return std::ranges::any_of(std::views::iota(frames.begin, frames.end),
                               [&](int frame) { return owner(recording, frame) != kUntouched; });
  }

  // For a frame that they touch. Empty if its encounter has been moved away from it.
  std::optional<FrameRange> around(int recording, int frame) const {
    const int index = owner(recording, frame);
    if (index == kLeftOut) return {};
    FrameRange frames{frame, frame + 1};
    while (frames.begin > 0 && owner(recording, frames.begin - 1) == index) --frames.begin;
    while (owner(recording, frames.end) == index) ++frames.end;
    return frames;
  }

 private:
  static constexpr int kUntouched = -1, kLeftOut = -2;

  int owner(int recording, int frame) const {
    const std::vector<int>& owners = owners_.at(recording);
    return frame < owners.size() ? owners[frame] : kUntouched;
  }

  std::map<int, std::vector<int>> owners_;  // By recording and frame, an index among the moves.
};

std::vector<Encounter> encounters_of(const Person& person, std::span<const Analysis> analyses,
                                     std::span<const Timeline> timelines, double max_gap_s) {
  constexpr double kRoundingS = 1e-3;
  std::set<std::pair<int, int>> seen;
  for (const auto [recording, track] : person.tracks) {
    for (const Sighting& sighting : analyses[recording].tracks[track].sightings)
      seen.emplace(recording, sighting.frame);
  }

  const MovedEncounters moved(person.moved_ends);
  std::vector<Encounter> encounters;
  for (const auto& [recording, frame] : seen) {
    const Timeline& timeline = timelines[recording];
    Encounter* last = !encounters.empty() && encounters.back().recording == recording ? &encounters.back() : nullptr;
    if (last && last->frames.contains(frame)) {
      // Its ends are the user's.
    } else if (moved.touch(recording, {frame, frame + 1})) {
      const std::optional<FrameRange> frames = moved.around(recording, frame);
      if (!frames) continue;
      encounters.push_back({.recording = recording, .frames = *frames});
    } else if (last && !moved.touch(recording, {last->seen.back(), frame}) &&
               out_of_view_s(timeline, last->seen.back(), frame) <= max_gap_s + kRoundingS) {
      last->frames.end = frame + 1;
    } else {
      encounters.push_back({.recording = recording, .frames = {frame, frame + 1}});
    }
    encounters.back().in_view += timeline.tally(frame);
    encounters.back().seen.push_back(frame);
  }
  for (Encounter& encounter : encounters) {
    for (int frame = encounter.frames.begin; frame < encounter.frames.end; ++frame) {
      if (analyses[encounter.recording].observations[frame].condition == Condition::excluded) continue;
      encounter.whole += timelines[encounter.recording].tally(frame);
    }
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
  if (person.role == kMirrorRole) return Kind::mirror;
  if (person.role == kScreenRole) return Kind::screen;
  if (was_followed(person, analyses)) return Kind::companion;
  const bool stayed = std::ranges::any_of(encounters, [&](const Encounter& encounter) {
    return makes_a_companion(encounter.in_view, analyses[encounter.recording].recording, options);
  });
  return stayed ? Kind::companion : Kind::passer_by;
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::string_view kNames[] = {"companion", "passer-by", "thing", kMirrorRole, kScreenRole};
  return kNames[static_cast<int>(kind)];
}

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
