#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/exchange/played_parts.h"
#include "egotrack/people/encounters.h"

// Who was there when, in the shape that tools for behavioural coding give it.
namespace egotrack {

enum class Coded { encounter, face_in_view, in_view };

inline constexpr std::array kAllCoded{Coded::encounter, Coded::face_in_view, Coded::in_view};
std::string_view name_of(Coded coded);

// By number: each person's name, or "person 3". No two are the same.
using PersonLabels = std::map<int, std::string>;
PersonLabels labels_of(std::span<const Person> persons);

// What one person did in one recording.
struct Tier {
  int person = 0;
  Kind kind = Kind::passer_by;
  Coded coded = Coded::encounter;
  std::vector<FrameRange> runs;  // In order. Only an encounter's bridge a pause, and none has a withdrawn frame.
};

// For each analysis, the tiers of its companions and passers-by, by number. Each has one for everything that is coded,
// though `in_view`, which is of the face or the body, only in a recording that has bodies.
std::vector<std::vector<Tier>> tiers_of(std::span<const Analysis> analyses, std::span<const Person> persons,
                                        const EncounterOptions& options);

// The set of a part's milliseconds that a tier covers.
Spans played_ms(const Tier& tier, const PlayedPart& part);

}  // namespace egotrack
