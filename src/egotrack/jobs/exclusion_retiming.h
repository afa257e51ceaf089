#pragma once

#include "egotrack/study/study.h"

namespace egotrack {

// Call it before a recording gets other times. What an exclusion covers on the old clock and would miss on the new one
// is added to it file by file, so that only lifting that exclusion brings it back.
void keep_exclusions(Study& study, RecordingId id, const Footage& retimed);

}  // namespace egotrack
