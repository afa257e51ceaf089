#pragma once

#include "egotrack/study/study.h"

namespace egotrack {

// Reads the gaze of each eye tracker's recording whose files of gaze are new or have changed. One whose footage or gaze
// is gone keeps what it has.
void update_gaze(Study& study);

}  // namespace egotrack
