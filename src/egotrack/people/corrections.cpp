#include "egotrack/people/corrections.h"

#include <strings.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/people/cuts.h"
#include "egotrack/people/sides.h"

namespace egotrack {
namespace {

template <typename T>
void make_a_set(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

// Tells a person's sightings from any others, however they are divided into tracks.
std::size_t fingerprint(const Person& person, std::span<const Analysis> analyses) {
  std::size_t sum = 0;
  for (const auto [recording, track] : person.tracks) {
    for (const Sighting& sighting : analyses[recording].tracks[track].sightings) {
      const double place[] = {1.0 * recording, 1.0 * sighting.frame, sighting.box().left, sighting.box().top};
      sum += std::hash<std::string_view>()({reinterpret_cast<const char*>(place), sizeof place});
    }
  }
  return sum;
}

// A part that leaves gives up its claim, so that the number stays with the rest however small that is.
std::vector<PastSighting> sightings_that_keep_numbers(const Part& leaving, std::span<const Person> persons,
                                                      std::span<const Analysis> analyses) {
  std::vector<PastSighting> past;
  for (const Person& person : persons) {
    for (const TrackRef ref : person.tracks) {
      for (const Sighting& sighting : analyses[ref.recording].tracks[ref.track].sightings) {
        if (holds(leaving, {ref, sighting.frame})) continue;
        past.push_back({person.number, ref.recording, sighting.frame, sighting.box()});
      }
    }
  }
  return past;
}

}  // namespace

Corrections::Corrections(Stored stored) : now_(std::move(stored)) {
  mend_cuts(now_.analyses, now_.linking.cuts);
  lessons_ = learn_from(now_.decisions, now_.analyses);
  make_cuts(now_.analyses, now_.linking.cuts);
  for (const Analysis& analysis : now_.analyses) timelines_.emplace_back(analysis.recording);
  find_presences();
}

void Corrections::find_presences() {
  presences_ = find_encounters(now_.analyses, timelines_, now_.linking.persons, now_.encounter_options);
}

const Person& Corrections::person(int number) const {
  const auto found = std::ranges::find(now_.linking.persons, number, &Person::number);
  if (found != now_.linking.persons.end()) return *found;
  throw UsageError(std::format("There is no person {}. Take a number from the list of people.", number));
}

const Person& Corrections::person_called(std::string_view number_or_name) const {
  const std::string text(number_or_name);
  const std::function<bool(const Person&)> readings[] = {
      [&](const Person& person) { return std::to_string(person.number) == text; },
      [&](const Person& person) { return person.name == text; },
      [&](const Person& person) { return ::strcasecmp(person.name.c_str(), text.c_str()) == 0; }};
  for (const auto& is_meant : readings) {
    const auto end = now_.linking.persons.end(), first = std::find_if(now_.linking.persons.begin(), end, is_meant);
    if (first == end || text.empty()) continue;
    const auto second = std::find_if(first + 1, end, is_meant);
    if (second == end) return *first;
    throw UsageError(std::format("Both {} and {} are called {}. Give a number.", first->number, second->number, text));
  }
  throw UsageError(std::format("There is no person '{}'. Take a number or a name from the list of people.", text));
}

void Corrections::apply(Edit edit, const Keep& keep) {
  make_a_set(edit.part.tracks);
  make_a_set(edit.part.sightings);
  Decision decision = decision_for(edit, *this);
  decision.number = now_.decisions.empty() ? 1 : now_.decisions.back().number + 1;
  decision.made = std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));

  const Anchoring anchoring(now_.analyses, now_.linking, lessons_);
  std::vector<std::pair<std::size_t, Side>> before;
  before.reserve(now_.linking.persons.size());
  for (const Person& person : now_.linking.persons) {
    before.emplace_back(fingerprint(person, now_.analyses), anchoring.sample(person));
  }
  const bool parts = decision.kind != DecisionKind::belongs && !decision.part.stretches.empty();
  const std::vector<PastSighting> past =
      sightings_that_keep_numbers(parts ? edit.part : Part{}, now_.linking.persons, now_.analyses);

  mend_cuts(now_.analyses, now_.linking.cuts);
  Decision& made = now_.decisions.emplace_back(std::move(decision));
  Lessons lessons = learn_from(now_.decisions, now_.analyses);
  int next_number = now_.next_number;
  Linking linking = link_under(now_.decisions, lessons, now_.analyses, now_.link_options, past, next_number);

  std::set<std::size_t> after;
  for (const Person& person : linking.persons) after.insert(fingerprint(person, now_.analyses));
  for (auto& [sightings, side] : before) {
    if (!after.contains(sightings)) made.former.push_back(std::move(side));
  }
  try {
    keep(made, linking);
  } catch (...) {
    now_.decisions.pop_back();
    mend_cuts(now_.analyses, linking.cuts);
    make_cuts(now_.analyses, now_.linking.cuts);
    throw;
  }
  lessons_ = std::move(lessons);
  now_.linking = std::move(linking);
  now_.next_number = next_number;
  find_presences();
}

}  // namespace egotrack
