#pragma once

#include "egotrack/study/study.h"

namespace egotrack {

// Call it before a recording is added or gets other times. What an exclusion covers on the old clock and would miss on
// the new one is added to it file by file, so that only lifting that exclusion brings it back.
void keep_exclusions(Study& study, std::optional<RecordingId> id, const Footage& retimed);

}  // namespace egotrack
