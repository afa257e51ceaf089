#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "egotrack/core/person.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// These are stored as their numbers, so the list may only grow at its end.
enum class DecisionKind { name, role, merge, refuse, split, not_a_person, is_a_person, move_ends, undo, belongs };

std::string_view name_of(DecisionKind kind);

// A track's sighting, by its frame.
struct SightingRef {
  TrackRef track;
  int frame = 0;

  auto operator<=>(const SightingRef&) const = default;
};

// Some of one person's tracks and single sightings.
struct Part {
  std::vector<TrackRef> tracks;
  std::vector<SightingRef> sightings;

  bool empty() const { return tracks.empty() && sightings.empty(); }
};

// What a user says, in the numbers that they see now. It is kept as a Decision, which outlasts those numbers.
struct Edit {
  DecisionKind kind = DecisionKind::name;
  int person = 0;
  // name, role: the user's words. Empty takes them away.
  std::string text;
  // merge: one or more who are this person too. refuse: one who is not. split: who gets the part, or none for a new
  // one.
  std::vector<int> others;
  // split: what is not this person. belongs: what is. not_a_person: what is nobody, or empty for the whole person.
  Part part;
  // move_ends: an index among the person's encounters, and the frames that it really covers.
  int encounter = 0;
  FrameRange frames;
  // undo: its number, or 0 for the latest that stands.
  int decision = 0;
};

enum class Standing {
  applied,
  undone,
  detached,  // Its photos or its faces are not in the study at present. It applies again if they return.
};

// A decision as it is listed.
struct DecisionEntry {
  int number = 0;  // From 1.
  DecisionKind kind = DecisionKind::name;
  std::string made;         // In UTC, as 2025-03-03T09:15:00Z.
  std::string description;  // Such as "Merged 7 with 3", in the numbers of that time. It may hold the user's words.
  Standing standing = Standing::applied;
  std::vector<int> persons;  // Whom it is about now.
};

enum class QuestionKind {
  same_person,  // Are `person` and `other` one?
  belongs,      // Is `part`, which is now given to `person`, really them?
  is_a_person,  // Is `person` a person at all?
};

// Something to answer with yes or no, from the pictures that it names.
struct Question {
  std::string id;  // The same for as long as the question is, so that an answer cannot reach another.
  QuestionKind kind = QuestionKind::same_person;
  int person = 0, other = 0;
  Part part;
  // A few faces of `person`, and a few of `other` or of `part`.
  std::vector<SightingRef> shown, shown_other;
  double chance_of_yes = 0;
  double gain = 0;  // The number of sightings that the answer is expected to put right.
};

}  // namespace egotrack
