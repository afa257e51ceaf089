#include "egotrack/people/identities.h"

#include <utility>

namespace egotrack {
namespace {

bool agree(const Facts& a, const Facts& b) {
  const auto words_agree = [](const std::string& one, const std::string& other) {
    return one.empty() || other.empty() || one == other;
  };
  return words_agree(a.name, b.name) && words_agree(a.role, b.role) &&
         (!a.is_a_person || !b.is_a_person || a.is_a_person == b.is_a_person);
}

}  // namespace

int Identities::add() { return all_.emplace_back(static_cast<int>(all_.size())).joined_to; }

int Identities::current(int identity) const {
  while (all_[identity].joined_to != identity) identity = all_[identity].joined_to;
  return identity;
}

void Identities::keep_apart(int a, int b) {
  a = current(a), b = current(b);
  if (a == b) return;
  all_[a].apart_from.insert(b);
  all_[b].apart_from.insert(a);
}

bool Identities::may_join(int a, int b) const {
  a = current(a), b = current(b);
  return !all_[a].apart_from.contains(b) && agree(all_[a].facts, all_[b].facts);
}

void Identities::join(int kept, int joined) {
  kept = current(kept), joined = current(joined);
  if (kept == joined) return;
  Facts &ours = all_[kept].facts, &theirs = all_[joined].facts;
  if (ours.name.empty()) ours.name = theirs.name;
  if (ours.role.empty()) ours.role = theirs.role;
  if (!ours.is_a_person) ours.is_a_person = theirs.is_a_person;
  all_[joined].joined_to = kept;
  for (const int other : std::exchange(all_[joined].apart_from, {})) {
    all_[other].apart_from.erase(joined);
    keep_apart(kept, other);
  }
}

}  // namespace egotrack
