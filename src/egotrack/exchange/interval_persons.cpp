#include "egotrack/exchange/interval_persons.h"

#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <format>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

constexpr std::string_view kLookedAt = "coded";

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, key) > 0;
}

bool says_absent(std::string_view value) {
  return is_one_of(name_key(value), {"0", "-", "no", "false", "none", "nobody", "no one", "alone", "absent", "n/a"});
}

// From "face in view", or from "Anna: face in view" as we export it.
std::optional<CodedPerson> coded_by_name(const std::string& tier) {
  const std::size_t colon = tier.rfind(':');
  for (const Coded coded : kAllCoded) {
    if (name_key(tier.substr(colon + 1)) != name_of(coded)) continue;
    return CodedPerson{.coded = coded, .name = colon == std::string::npos ? "" : tier.substr(0, colon)};
  }
  return {};
}

// Annotations on a tier cannot overlap, so coders write "Anna; Ben".
std::vector<std::string> names_in(const std::string& value, const std::set<std::string>& known) {
  if (known.contains(name_key(value))) return {value};
  std::vector<std::string> names;
  const std::string list = boost::ireplace_all_copy(value, " and ", ";");
  boost::split(names, list, boost::is_any_of(";,+&"));
  std::erase_if(names, [](const std::string& name) { return name_key(name).empty() || says_absent(name); });
  for (std::string& name : names) boost::trim(name);
  return names;
}

std::string listed_tiers(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 8;
  const std::vector shown(names.begin(), names.begin() + std::min(kShown, names.size()));
  return '"' + boost::join(shown, "\", \"") + (names.size() > kShown ? "\" and others" : "\"");
}

// Decides of each tier whether it is a person, lists persons, or is about something else.
class TierRoles {
 public:
  TierRoles(const IntervalFile& file, const std::set<std::string>& known, const IntervalOptions& options)
      : file_(file), known_(known) {
    for (const Interval& interval : file.intervals) {
      if (!says_absent(interval.value) && !name_key(interval.value).empty())
        values_[interval.tier].insert(interval.value);
    }
    const std::vector<std::string> tiers = chosen(options.tiers);
    const bool has_a_list = std::ranges::any_of(tiers, [&](const std::string& tier) { return lists_persons(tier); });
    for (const std::string& tier : tiers) {
      const bool has_several_values = values_.contains(tier) && values_.at(tier).size() > 1;
      const bool only_one = tiers.size() == 1 && !is_a_person(tier) && has_several_values;
      const bool lists = options.persons ? options.persons == PersonsIn::values : lists_persons(tier) || only_one;
      const bool stands_out = options.persons ? false : has_a_list;
      const bool is_wanted = !options.tiers.empty() || file.has_person_column || lists ||
                             (stands_out ? is_a_person(tier) : !file.tiers.at(tier).dependent);
      if (is_wanted) {
        roles[tier] = lists ? PersonsIn::values : PersonsIn::tiers;
      } else {
        left_out.push_back(tier);
      }
    }
  }

  std::string person_of(const std::string& tier) const {
    const auto ours = coded_by_name(tier);
    const std::string& participant = file_.tiers.at(tier).participant;
    if (ours && !ours->name.empty()) return ours->name;
    // A lab may give every tier the wearer as its participant.
    const auto shares_it = [&](const auto& other) { return other.second.participant == participant; };
    const bool names_one = file_.tiers.size() == 1 || !std::ranges::all_of(file_.tiers, shares_it);
    const bool prefers = known_.contains(name_key(participant)) || (!participant.empty() && names_one);
    return prefers && !known_.contains(name_key(tier)) ? participant : tier;
  }

  std::map<std::string, PersonsIn> roles;
  std::vector<std::string> left_out;

 private:
  std::vector<std::string> chosen(const std::vector<std::string>& wanted) const {
    std::vector<std::string> all, found;
    for (const auto& [tier, facts] : file_.tiers) {
      if (name_key(tier) != kLookedAt) all.push_back(tier);
    }
    for (const std::string& name : wanted) {
      const auto tier = std::ranges::find(all, name_key(name), name_key);
      if (tier == all.end()) {
        throw UsageError(std::format("--tier {}: the truth has no such tier. It has {}.", name, listed_tiers(all)));
      }
      found.push_back(*tier);
    }
    return wanted.empty() ? all : found;
  }

  bool is_a_person(const std::string& tier) const {
    const auto ours = coded_by_name(tier);
    return (ours && !ours->name.empty()) || known_.contains(name_key(person_of(tier)));
  }

  bool lists_persons(const std::string& tier) const {
    const auto values = values_.find(tier);
    if (values == values_.end() || file_.has_person_column || is_a_person(tier)) return false;
    if (is_one_of(name_key(tier), {"", "person", "persons", "people", "who", "partner", "partners", "companions"}))
      return true;
    return std::ranges::any_of(values->second, [&](const std::string& value) {
      return std::ranges::any_of(names_in(value, known_), [&](auto& name) { return known_.contains(name_key(name)); });
    });
  }

  const IntervalFile& file_;
  const std::set<std::string>& known_;
  std::map<std::string, std::set<std::string>> values_;  // By tier.
};

}  // namespace

std::string name_key(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (folding == nullptr) throw Error("The Unicode library lacks its data. Install egotrack again.");
  std::string key;
  folding->normalize(icu::UnicodeString::fromUTF8(name), status).trim().toUTF8String(key);
  return key;
}

IntervalPersons persons_in(const IntervalFile& file, const std::set<std::string>& known,
                           const IntervalOptions& options) {
  const TierRoles tiers(file, known, options);
  std::map<std::string, std::string> person_by_tier;
  std::vector<std::string> lists;
  for (const auto& [tier, role] : tiers.roles) {
    person_by_tier[tier] = tiers.person_of(tier);
    if (role == PersonsIn::values && !file.has_person_column && !tier.empty()) lists.push_back(tier);
  }

  IntervalPersons found;
  int nameless = 0;
  for (const Interval& interval : file.intervals) {
    const auto role = tiers.roles.find(interval.tier);
    if (name_key(interval.tier) == kLookedAt || name_key(interval.person) == kLookedAt) {
      if (!says_absent(interval.value)) found.looked_at.push_back(&interval);
    } else if (role != tiers.roles.end() && !says_absent(interval.value)) {
      const Coded coded = coded_by_name(interval.tier).value_or(CodedPerson{.coded = options.coded}).coded;
      if (file.has_person_column || role->second == PersonsIn::values) {
        const std::string& names = file.has_person_column ? interval.person : interval.value;
        nameless += name_key(names).empty();
        for (std::string& name : names_in(names, known)) found.persons.push_back({&interval, coded, std::move(name)});
      } else {
        found.persons.push_back({&interval, coded, person_by_tier[interval.tier]});
      }
    }
  }
  if (!lists.empty() && !options.persons) {
    found.notices.push_back(std::format(
        "took the values on {} for persons. If a tier is one person, give --persons tiers.", listed_tiers(lists)));
  }
  if (!tiers.left_out.empty()) {
    found.notices.push_back(std::format("left out {}. Choose the tiers with --tier.", listed_tiers(tiers.left_out)));
  }
  if (nameless > 0) found.notices.push_back(std::format("left out intervals that name nobody: {}.", nameless));
  if (file.unaligned > 0)
    found.notices.push_back(std::format("left out annotations with no time: {}.", file.unaligned));
  return found;
}

}  // namespace egotrack
