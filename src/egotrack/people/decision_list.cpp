#include "egotrack/people/decision_list.h"

#include <algorithm>
#include <format>

#include "egotrack/people/anchors.h"

namespace egotrack {
namespace {

std::string describe(const Decision& decision) {
  const int person = decision.person.number;
  std::string others;
  for (const Side& other : decision.others) others += std::format("{}{}", others.empty() ? "" : ", ", other.number);
  const std::string part =
      std::format("{} sighting{}", decision.part.sightings, decision.part.sightings == 1 ? "" : "s");
  switch (decision.kind) {
    case DecisionKind::name:
      return decision.text.empty() ? std::format("Left {} without a name", person)
                                   : std::format("Named {}: {}", person, decision.text);
    case DecisionKind::role:
      return decision.text.empty() ? std::format("Left {} without a role", person)
                                   : std::format("Gave {} a role: {}", person, decision.text);
    case DecisionKind::merge:
      return std::format("Merged {} with {}", others, person);
    case DecisionKind::refuse:
      return std::format("Kept {} and {} apart", person, others);
    case DecisionKind::split:
      return others.empty() ? std::format("Split {} off {}", part, person)
                            : std::format("Moved {} from {} to {}", part, person, others);
    case DecisionKind::belongs:
      return std::format("Confirmed {} of {}", part, person);
    case DecisionKind::not_a_person:
      return std::format("Marked {}{} as not a person", decision.part.stretches.empty() ? "" : part + " of ", person);
    case DecisionKind::is_a_person:
      return std::format("Marked {} as a person", person);
    case DecisionKind::move_ends:
      return std::format("Moved the ends of an encounter with {}", person);
    case DecisionKind::undo:
      return std::format("Undid decision {}", decision.undoes);
  }
  return {};
}

}  // namespace

std::string_view name_of(DecisionKind kind) {
  constexpr std::string_view kNames[] = {"name",       "role",      "merge", "refuse", "split",
                                         "not-person", "is-person", "ends",  "undo",   "belongs"};
  return kNames[static_cast<int>(kind)];
}

std::vector<DecisionEntry> list_decisions(std::span<const Decision> decisions, std::span<const Analysis> analyses,
                                          std::span<const Person> persons) {
  const Holders holders(decisions, analyses, persons);
  const std::map<int, Standing> standings = standings_of(decisions, holders.anchors());
  std::vector<DecisionEntry> entries;
  for (const Decision& decision : decisions) {
    DecisionEntry& entry = entries.emplace_back(decision.number, decision.kind, decision.made, describe(decision),
                                                standings.at(decision.number));
    const auto mention = [&](const Side& side) {
      const auto holder = holders.of(side);
      if (!holder) return;
      const int number = persons[holder->index].number;
      if (std::ranges::count(entry.persons, number) == 0) entry.persons.push_back(number);
    };
    mention(decision.person);
    mention(decision.part);
    std::ranges::for_each(decision.others, mention);
  }
  return entries;
}

}  // namespace egotrack
