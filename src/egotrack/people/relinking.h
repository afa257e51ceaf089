#pragma once

#include <span>

#include "egotrack/people/lessons.h"
#include "egotrack/people/numbering.h"

namespace egotrack {

struct LinkOptions {
  ModelSet::Kind models = ModelSet::Kind::standard;
  bool recognise = true;  // Whether tracks are joined by their looks, and not only by their tracker and the user.
};

// Pass 3: who is who, under the user's decisions and by the numbers that they had. The tracks must be uncut, and
// `lessons` those of the decisions. It makes the linking's cuts, and advances `next_number`.
Linking link_under(std::span<const Decision> decisions, const Lessons& lessons, std::span<Analysis> analyses,
                   const LinkOptions& options, std::span<const PastSighting> past, int& next_number);

}  // namespace egotrack
