#pragma once

#include "command.h"
#include "egotrack/jobs/merge.h"

namespace egotrack::cli {

Summary summary_of(const TrackSummary& summary);
Summary summary_of(const PartsSummary& summary);
nlohmann::ordered_json json_of(const TrackSettings& settings);

}  // namespace egotrack::cli
