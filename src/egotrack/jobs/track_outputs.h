#pragma once

#include <filesystem>

#include "egotrack/jobs/track.h"
#include "egotrack/study/study.h"

namespace egotrack {

// Writes a linked study's tables and report from its database alone, and says what the study holds.
TrackSummary write_study_outputs(const Study& study, const std::filesystem::path& folder);

}  // namespace egotrack
