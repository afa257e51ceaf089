#pragma once

#include <string>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/people/edit.h"

namespace egotrack {

// A place in a picture. It outlasts tracks and numbers, and is attached to today's sightings by overlap.
struct Anchor {
  int recording = -1, frame = -1;  // Indices into today's analyses, or -1 while the study lacks the picture.
  Box face, body;                  // Both are empty if it marks a moment alone.

  bool located() const { return frame >= 0; }
  bool operator==(const Anchor&) const = default;
};

// A few sightings of one track, in order. They stand for all that lie between them.
using Stretch = std::vector<Anchor>;

// Someone whom a decision is about, or some of their sightings.
struct Side {
  int number = 0, sightings = 0;  // The person's number at the time, and how many sightings the side stood for.
  std::vector<Stretch> stretches;

  bool operator==(const Side&) const = default;
};

// Something that the user said. See Edit for what each kind uses.
struct Decision {
  int number = 0;
  DecisionKind kind = DecisionKind::name;
  std::string made;
  std::string text;      // The only place for the user's words, so that they can be erased.
  bool renames = false;  // The person had a name already.
  int undoes = 0;
  Side person;  // Without the part.
  Side part;
  std::vector<Side> others;
  Side ends;                 // One stretch: an encounter's first and last frame as they were, then as they are to be.
  std::vector<Side> former;  // The persons whom it changed, as they were, so that they can get their numbers back.

  bool operator==(const Decision&) const = default;
};

}  // namespace egotrack
