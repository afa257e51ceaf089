#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/crowd/appearance.h"

namespace egotrack {

// What the bodies of one or more tracks in videos say about what a person wore, day by day.
class Clothes {
 public:
  Clothes() = default;
  Clothes(const Analysis& analysis, int recording, const Track& track);

  void absorb(const Clothes& other);

  // Teaches `strangers` how alike these two people, who were seen together, are dressed.
  friend void learn_from(const Clothes& a, const Clothes& b, crowd::Strangers& strangers);
  // How far their likeness on one day is above what joining them needs. It is negative without such a day, and if they
  // share one of its videos, whose tracker has judged them already.
  friend double margin(const Clothes& a, const Clothes& b, const crowd::Strangers& strangers);
  // Each with the few that were dressed most like it on some day, by their indices. Nulls are left out.
  friend std::vector<std::pair<int, int>> dressed_alike(std::span<const Clothes* const> all, int count);

 private:
  struct Outfit {
    crowd::Appearance appearance;
    std::set<int> recordings;
  };

  std::map<int, Outfit> days_;
};

}  // namespace egotrack
