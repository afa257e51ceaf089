#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "egotrack/people/decision.h"
#include "egotrack/people/identities.h"
#include "egotrack/people/linking.h"

namespace egotrack {

// What the user's decisions say about today's tracks.
struct Lessons {
  std::vector<Cut> cuts;  // Where one track holds two people.
  Identities identities;
  std::map<TrackRef, int> identity_of;  // Of the tracks and pieces that a decision is anchored on.
  std::set<TrackRef> vouched_for;       // The user has looked at these and said whose they are.
  // Parts that were given to someone, or marked as nobody, against their looks. Nobody is recognised by these.
  std::set<TrackRef> misleading;
  std::map<int, Standing> standings;  // By the decision's number.
};

// Goes through the decisions that stand, the oldest first, so that a later word overrules an earlier one. The tracks
// must be uncut.
Lessons learn_from(std::span<const Decision> decisions, std::span<const Analysis> analyses);

}  // namespace egotrack
