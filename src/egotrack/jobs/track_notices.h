#pragma once

#include <span>
#include <string>
#include <vector>

#include "egotrack/study/study.h"

namespace egotrack {

// What a reader must know before trusting a study's numbers, a sentence or two each. `analyses` are the study's own.
std::vector<std::string> notices_of(const Study& study, std::span<const Analysis> analyses);

}  // namespace egotrack
