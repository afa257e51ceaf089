#include "egotrack/people/numbering.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace egotrack {
namespace {

// How many sightings each new number shares with each past one.
std::map<std::pair<int, int>, int> count_shared(std::span<const Person> persons, std::span<const Analysis> analyses,
                                                std::span<const PastSighting> past) {
  std::multimap<std::pair<int, int>, const PastSighting*> by_frame;
  for (const PastSighting& sighting : past) by_frame.emplace(std::pair(sighting.recording, sighting.frame), &sighting);
  std::map<std::pair<int, int>, int> shared;
  for (const Person& person : persons) {
    for (const auto [recording, track] : person.tracks) {
      for (const Sighting& sighting : analyses[recording].tracks[track].sightings) {
        for (auto [then, end] = by_frame.equal_range({recording, sighting.frame}); then != end; ++then) {
          if (iou(sighting.box(), then->second->box) >= kSameBoxIou) ++shared[{person.number, then->second->person}];
        }
      }
    }
  }
  return shared;
}

}  // namespace

Linking carry_numbers_over(Linking linking, std::span<const Analysis> analyses, std::span<const PastSighting> past,
                           int& next_number, std::vector<Claim> other_claims) {
  std::vector<Claim> claims = std::move(other_claims);
  for (const auto& [pair, count] : count_shared(linking.persons, analyses, past)) {
    claims.emplace_back(count, pair.second, pair.first);
  }
  // The strongest first, and on a tie the older number.
  std::ranges::sort(claims, {},
                    [](const Claim& claim) { return std::tuple(-claim.strength, claim.past_number, claim.person); });

  std::map<int, int> numbers;
  std::set<int> taken;
  for (const auto& [strength, past_number, number] : claims) {
    if (!numbers.contains(number) && taken.insert(past_number).second) numbers[number] = past_number;
  }
  for (Person& person : linking.persons) {
    if (!numbers.contains(person.number)) numbers[person.number] = next_number++;
    person.number = numbers[person.number];
  }
  for (Suggestion& pair : linking.suggestions) {
    std::tie(pair.person, pair.other) = std::minmax(numbers.at(pair.person), numbers.at(pair.other));
  }
  std::ranges::sort(linking.persons, {}, &Person::number);
  return linking;
}

}  // namespace egotrack
