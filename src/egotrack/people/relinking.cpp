#include "egotrack/people/relinking.h"

#include <algorithm>

#include "egotrack/people/anchors.h"
#include "egotrack/people/cuts.h"

namespace egotrack {
namespace {

void move_ends(const Decision& decision, const Holders& holders, std::vector<Person>& persons) {
  const Stretch& ends = decision.ends.stretches.front();
  const auto between = [](const Anchor& a, const Anchor& b) {
    return FrameRange{std::min(a.frame, b.frame), std::max(a.frame, b.frame) + 1};  // Times can be corrected.
  };
  persons[holders.of(decision.person)->index].moved_ends.push_back(
      {ends[0].recording, between(ends[0], ends[1]), between(ends[2], ends[3])});
}

// Whoever is again just what they were before some decision has their first number back, in whatever order decisions
// were undone. If the tracks have changed since, an undone decision's former persons claim theirs like any past person.
std::vector<Claim> former_claims(std::span<const Decision> decisions, const Holders& holders,
                                 std::span<const Person> persons, std::span<const Analysis> analyses) {
  double certain = 1e12;  // More than any number of sightings.
  std::vector<Claim> claims;
  for (const Decision& decision : decisions) {
    for (const Side& former : decision.former) {
      const auto holder = holders.of(former);
      if (!holder) continue;
      const Person& person = persons[holder->index];
      if (holder->share == 1 && count_sightings(person.tracks, analyses) == former.sightings) {
        claims.push_back({certain--, former.number, person.number});
      } else if (decisions.back().undoes == decision.number) {
        claims.push_back({holder->share * former.sightings, former.number, person.number});
      }
    }
  }
  return claims;
}

}  // namespace

Linking link_under(std::span<const Decision> decisions, const Lessons& lessons, std::span<Analysis> analyses,
                   const LinkOptions& options, std::span<const PastSighting> past, int& next_number) {
  make_cuts(analyses, lessons.cuts);
  Linking linking =
      options.recognise ? link_tracks(analyses, options.models, lessons) : keep_tracks_apart(analyses, lessons);
  linking.cuts = lessons.cuts;

  const Holders holders(decisions, analyses, linking.persons);
  for (const Decision& decision : decisions) {
    if (decision.kind == DecisionKind::move_ends && lessons.standings.at(decision.number) == Standing::applied) {
      move_ends(decision, holders, linking.persons);
    }
  }
  std::vector<Claim> claims = former_claims(decisions, holders, linking.persons, analyses);
  return carry_numbers_over(std::move(linking), analyses, past, next_number, std::move(claims));
}

}  // namespace egotrack
