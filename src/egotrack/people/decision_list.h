#pragma once

#include <span>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/people/decision.h"

namespace egotrack {

// Each decision in words, with whether it applies and to whom.
std::vector<DecisionEntry> list_decisions(std::span<const Decision> decisions, std::span<const Analysis> analyses,
                                          std::span<const Person> persons);

}  // namespace egotrack
