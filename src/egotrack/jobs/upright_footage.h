#pragma once

#include "egotrack/jobs/upright_look.h"
#include "egotrack/study/study.h"

namespace egotrack {

// Turns the frames of an observed recording that are not upright, in `footage` and in the study, where they are then to
// be observed again. Returns whether there were any. No frame is turned twice, and none whose turn the user has given.
bool turn_upright(Study& study, RecordingId id, Footage& footage, std::function<TurnDetectors()> open_detectors,
                  const Progress& progress);

// Gives footage that was scanned anew the turns that were found in it before, in the files that have not changed.
void restore_found_turns(const Study& study, RecordingId id, Footage& footage);

// Which recordings were turned.
std::vector<std::string> turn_notices(const Study& study);

}  // namespace egotrack
