#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace egotrack {

// What the user has said of someone.
struct Facts {
  std::string name, role;
  std::optional<bool> is_a_person;
};

// Individuals, while it is being worked out which of them are one. An identity that was joined to another stands for
// both, and all that kept either apart from a third keeps both.
class Identities {
 public:
  int add();
  int current(int identity) const;
  Facts& facts(int identity) { return all_[current(identity)].facts; }
  const Facts& facts(int identity) const { return all_[current(identity)].facts; }

  void keep_apart(int a, int b);
  // False if they are kept apart, or if the user has said different things of them.
  bool may_join(int a, int b) const;
  // Whether or not they may. Where their facts differ, those of `kept` stand.
  void join(int kept, int joined);

 private:
  struct Identity {
    int joined_to;  // Itself, while it lasts.
    Facts facts;
    std::set<int> apart_from;
  };

  std::vector<Identity> all_;
};

}  // namespace egotrack
