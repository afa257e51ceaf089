#pragma once

#include "command.h"
#include "egotrack/jobs/eval_intervals.h"

namespace egotrack::cli {

Summary intervals_summary(const IntervalEvaluation& evaluation);

}  // namespace egotrack::cli
