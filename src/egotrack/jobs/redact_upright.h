#pragma once

#include <span>

#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/redact/clue_finder.h"

namespace egotrack::redaction {

// Searches again, the right way up, the frames that were taken upside down or on their side, and adds those clues to
// their moments. The frames themselves stay as they are. Returns how many there were.
int add_upright_clues(const Recording& recording, std::span<Moment> moments, const ModelSet& models,
                      const ClueFinder& finder, const Progress& progress);

}  // namespace egotrack::redaction
