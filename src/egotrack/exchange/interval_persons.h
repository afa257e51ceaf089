#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "egotrack/exchange/intervals.h"
#include "egotrack/exchange/tiers.h"

// Whom a lab's intervals are about.
namespace egotrack {

enum class PersonsIn { tiers, values };

struct IntervalOptions {
  std::vector<std::string> tiers;    // Those to read. By default, all that seem to be about persons.
  std::optional<PersonsIn> persons;  // By default, as the file suggests.
  Coded coded = Coded::encounter;    // What a tier marks, unless its name says so.
  std::optional<bool> on_clock;      // Whether times are the clock's or elapsed. By default, whichever fits.
  bool passers_by = false;           // Whether it is an error to find a passer-by whom the lab did not code.

  bool operator==(const IntervalOptions&) const = default;
};

struct CodedPerson {
  const Interval* interval = nullptr;
  Coded coded = Coded::encounter;
  std::string name;  // Empty in a file that only says when someone was there.
};

struct IntervalPersons {
  std::vector<CodedPerson> persons;
  std::vector<const Interval*> looked_at;  // Those called "coded". If there are any, nothing else was.
  std::vector<std::string> notices;        // How the file was understood.
};

// What names are compared by: it ignores letter case, how an accent is encoded, and spaces at the ends.
std::string name_key(std::string_view name);

// `known` are the keys of the study's persons. Throws UsageError for a chosen tier that the file lacks.
IntervalPersons persons_in(const IntervalFile& file, const std::set<std::string>& known,
                           const IntervalOptions& options);

}  // namespace egotrack
