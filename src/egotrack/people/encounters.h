#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/core/person.h"
#include "egotrack/people/timeline.h"

namespace egotrack {

struct EncounterOptions {
  // The longest time out of view that an encounter bridges. Longer joins separate meetings; shorter cuts one meeting
  // wherever the wearer turns away.
  double max_gap_s = 900;
  // A companion has an encounter with this much time in view, in this many photos. Everyone else is a passer-by.
  // The time decides where photos come fast, and the count where they come slowly.
  double companion_s = 60;
  int companion_photos = 5;

  void check() const;  // Throws UsageError.
};

// A person's presence in one recording from first to last sighting, bridging short gaps, or between the ends that the
// user gave it.
struct Encounter {
  int recording = 0;
  FrameRange frames;
  std::vector<int> seen;  // The frames with a sighting, in order.
  Tally whole;            // Of all its frames.
  Tally in_view;          // Of the frames with a sighting.
};

// The two roles that mean something to the program. Any other is the user's own word.
inline constexpr std::string_view kMirrorRole = "mirror", kScreenRole = "screen";

enum class Kind {
  companion,
  passer_by,
  thing,
  mirror,  // The wearer's own reflection, by the role that the user gave.
  screen,  // Someone on a screen, likewise.
};

std::string_view name_of(Kind kind);
inline bool is_company(Kind kind) { return kind == Kind::companion || kind == Kind::passer_by; }

// When, and for how long, one person was there.
struct Presence {
  int person = 0;  // Their number.
  Kind kind = Kind::passer_by;
  std::vector<Encounter> encounters;  // By recording, then in time order.
};

// One presence for each person, in the same order. `timelines` has one for each analysis.
std::vector<Presence> find_encounters(std::span<const Analysis> analyses, std::span<const Timeline> timelines,
                                      std::span<const Person> persons, const EncounterOptions& options = {});

}  // namespace egotrack
