#pragma once

#include "egotrack/core/progress.h"

namespace egotrack::cli {

// Progress for a program, as lines such as {"stage":"Observing","done":64,"total":586} on an open file descriptor.
// When a pipe's reader is gone, this process is asked to terminate, so it never outlives the program that drives it.
Progress piped_progress(int descriptor);

}  // namespace egotrack::cli
