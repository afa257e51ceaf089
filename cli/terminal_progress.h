#pragma once

#include "egotrack/core/progress.h"

namespace egotrack::cli {

// A bar with the time remaining on standard error if that is a terminal, and silence if not.
// The bar is wiped when the last copy is destroyed, so that a summary or an error starts on a clean line.
Progress terminal_progress();

// The same progress, but Ctrl-C or a request to terminate makes it throw Error, so that a long write removes its draft.
// A second signal ends the program at once.
Progress stoppable(Progress progress);

}  // namespace egotrack::cli
