#pragma once

#include "egotrack/matching/reach.h"
#include "egotrack/matching/trace_back.h"

namespace egotrack {

// Whole vectors are read and written, so the array of maps needs this many floats more than the pyramid has.
constexpr int kSpareFloats = 16;

// Fills a match's maps within reach, with the best instructions that this processor has. Other places get any value.
void build_maps(const SeedSearch& match, const Reach& reach);

}  // namespace egotrack
