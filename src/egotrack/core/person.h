#pragma once

#include <compare>
#include <string>
#include <vector>

#include "egotrack/core/recording.h"

namespace egotrack {

// A track, by its indices in a study's list of analyses.
struct TrackRef {
  int recording = 0, track = 0;

  auto operator<=>(const TrackRef&) const = default;
};

// An encounter whose ends the user has moved.
struct MovedEnds {
  int recording = 0;
  FrameRange from, to;

  bool operator==(const MovedEnds&) const = default;
};

// Tracks judged to be the same individual.
struct Person {
  int number = 0;  // From 1. It stays with the person as a study grows, and is never reused.
  std::vector<TrackRef> tracks;
  bool thing = false;  // It only looks like a face, as a wheel or a poster does. It is listed, but counts as nobody.
  std::string name, role;             // The user's words, or empty.
  std::vector<MovedEnds> moved_ends;  // The latest last.
};

// Two persons who may be one, kept apart because the evidence is not enough.
struct Suggestion {
  int person = 0, other = 0;  // Their numbers, the lower first.
  float similarity = 0;
};

}  // namespace egotrack
