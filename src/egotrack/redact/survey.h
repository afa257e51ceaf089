#pragma once

#include <vector>

#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/redact/clue_finder.h"

namespace egotrack::redaction {

// Searches every frame of a recording that is not `excluded`, and gives a moment for each frame. A frame that cannot be
// read is marked as damaged.
std::vector<Moment> survey(const Recording& recording, const std::vector<bool>& excluded, const ClueFinder& finder,
                           const Progress& progress = no_progress);

}  // namespace egotrack::redaction
