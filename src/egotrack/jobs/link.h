#pragma once

#include <filesystem>
#include <span>

#include "egotrack/jobs/track.h"
#include "egotrack/study/study.h"

namespace egotrack {

struct LinkOptions;

LinkOptions link_options_of(const Study& study);

// Pass 3: tracks to persons, under the user's decisions. It does nothing to a study that is linked.
void link_study(Study& study);

// All that a linked study's tables and pages are made from. It points into its arguments.
Results results_of(const Study& study, const std::filesystem::path& folder, std::span<const Analysis> analyses,
                   const Linking& linking);

// Writes a linked study's tables and report from its database alone, and says what the study holds.
TrackSummary write_study_outputs(const Study& study, const std::filesystem::path& folder);

}  // namespace egotrack
