#pragma once

#include "egotrack/jobs/exclude.h"
#include "egotrack/study/study_exclusions.h"

namespace egotrack {

// The rules that withdraw what a request names. Throws UsageError for a path in which that is nothing.
std::vector<Exclusion> exclusions_for(const ExcludeRequest& request, const std::optional<Study>& study,
                                      std::vector<std::string>& notices);

}  // namespace egotrack
