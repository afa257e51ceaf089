#pragma once

#include "egotrack/core/progress.h"

namespace egotrack::cli {

// A bar with the time remaining on standard error if that is a terminal, and silence if not.
// The bar is wiped when the last copy is destroyed, so that a summary or an error starts on a clean line.
Progress terminal_progress();

}  // namespace egotrack::cli
