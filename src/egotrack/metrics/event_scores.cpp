#include "egotrack/metrics/event_scores.h"

#include <iterator>
#include <set>

namespace egotrack {
namespace {

using Boundaries = std::set<int>;

Boundaries boundaries_of(std::span<const Event> events, int frames) {
  Boundaries boundaries;
  for (const Event& event : events) boundaries.insert({event.begin, event.end});
  boundaries.erase(0);
  boundaries.erase(frames);
  return boundaries;
}

// On a line, giving each true boundary the earliest free one in reach makes as many pairs as can be made.
Matches pair_one_to_one(Boundaries found, const Boundaries& truth) {
  Matches matches;
  for (const int boundary : truth) {
    const auto earliest = found.lower_bound(boundary - kBoundaryTolerance);
    if (earliest != found.end() && *earliest <= boundary + kBoundaryTolerance) {
      found.erase(earliest);
      ++matches.hits;
    } else {
      ++matches.misses;
    }
  }
  matches.false_positives = found.size();
  return matches;
}

Matches count_near_pairs(const Boundaries& found, const Boundaries& truth) {
  const auto near = [](const Boundaries& others, int boundary) {
    return std::distance(others.upper_bound(boundary - kBoundaryTolerance),
                         others.lower_bound(boundary + kBoundaryTolerance));
  };
  Matches matches;
  for (const int boundary : truth) {
    matches.hits += near(found, boundary);
    matches.misses += near(found, boundary) == 0;
  }
  for (const int boundary : found) matches.false_positives += near(truth, boundary) == 0;
  return matches;
}

}  // namespace

EventScores score_events(std::span<const Event> found, std::span<const Event> truth, int frames) {
  const Boundaries found_boundaries = boundaries_of(found, frames), true_boundaries = boundaries_of(truth, frames);
  return {.paired = pair_one_to_one(found_boundaries, true_boundaries),
          .authors = count_near_pairs(found_boundaries, true_boundaries)};
}

}  // namespace egotrack
