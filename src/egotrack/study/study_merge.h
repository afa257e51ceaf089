#pragma once

#include <string>
#include <vector>

#include "egotrack/study/study.h"

namespace egotrack {

// The tables whose rows travel with a recording, parents first. They are read from the schema: every table with a
// foreign key called `recording` or `frame`, but for those that hold what linking or the user made of the whole study.
std::vector<std::string> carried_tables(const Study& study);

// Replaces all that passes 1 and 2 know of the recording `copy` with what they know of `original`, in one transaction.
// The two must have the same frames. The copy keeps its name, and its frames keep their ids. No track has a person.
void copy_recording(const Study& from, RecordingId original, Study& to, RecordingId copy);

}  // namespace egotrack
