#pragma once

#include <span>
#include <vector>

#include "egotrack/people/forgetting.h"
#include "egotrack/study/study.h"

namespace egotrack {

// The only changes that take something out of a study for good. Each is one transaction, and SQLite overwrites what it
// deletes.

// All that is kept of someone who was forgotten, so that they stay so.
struct Forgotten {
  int id = 0;
  int first_newcomer = 0;   // Persons with lower numbers were known to be someone else.
  bool keeps_face = true;   // Whether `face` may be kept.
  std::vector<float> face;  // Their mean embedding, by the study's present models. Empty until it is taken.
};

std::vector<Forgotten> forgotten_people(const Study& study);
// Where they were in a recording, in frame order.
std::vector<Sighting> places_of(const Study& study, const Forgotten& who, RecordingId id);

// Notes where the person is, deletes the decisions with these numbers, and leaves the study to be linked.
void begin_forgetting(Study& study, int person, bool keeps_face, std::span<const int> decisions);
void add_places(Study& study, const Forgotten& who, RecordingId id, std::span<const Sighting> places);
void save_face(Study& study, const Forgotten& who);

// Track numbers are those of uncut tracks, so undo_cuts() comes first.
void erase(Study& study, RecordingId id, const Erasure& erasure, std::span<const Sighting> places);
void undo_cuts(Study& study);

std::vector<int> withdrawn_frames(const Study& study, RecordingId id);
// Replaces all that is known of these frames with the mark that they are withdrawn. Those that bore the mark and are
// not among them are left to be observed.
void withdraw_frames(Study& study, RecordingId id, std::span<const int> frames);

// Removes every vector, picture, name and path. Who is who stays as it is from then on.
void strip_database(Study& study);
bool is_stripped(const Study& study);

void copy_database(const Study& from, Study& to);

// Rebuilds the file, as SQLite can leave a copy of a row behind when it moves it to another page.
void compact(Study& study);

}  // namespace egotrack
