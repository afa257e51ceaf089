#pragma once

#include <map>
#include <vector>

#include "egotrack/study/study.h"

namespace egotrack {

// Notes, by frame, the turns that were found from the pictures. Each counts once Study::update_footage() has given the
// frame that turn, and until it gives another.
void note_found_turns(Study& study, RecordingId id, const std::map<int, int>& turns);

// Rising. There are none if the user has given the recording's turn.
std::vector<int> frames_with_found_turn(const Study& study, RecordingId id);

}  // namespace egotrack
