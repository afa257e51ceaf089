#pragma once

#include <span>

#include "egotrack/core/recording.h"
#include "egotrack/metrics/matches.h"

namespace egotrack {

constexpr int kBoundaryTolerance = 5;  // In photos.

// How well the boundaries between events were found. Adding two pools their recordings.
struct EventScores {
  // Boundaries paired one to one, at most the tolerance apart. Their f() is "event F".
  Matches paired;
  // As R-clustering's authors count: every found and true boundary less than the tolerance apart make a hit, so a
  // burst of found boundaries about one true boundary earns several.
  Matches authors;

  EventScores& operator+=(const EventScores& other) {
    paired += other.paired;
    authors += other.authors;
    return *this;
  }
};

// A boundary is where an event begins or ends, other than at either end of the recording's `frames`.
EventScores score_events(std::span<const Event> found, std::span<const Event> truth, int frames);

}  // namespace egotrack
