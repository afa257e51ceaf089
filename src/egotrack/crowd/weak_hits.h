#pragma once

#include <span>

#include "egotrack/crowd/identities.h"

namespace egotrack::crowd {

// Follows each person, both ways in time, through the detections that nobody has: weak ones, and those of crossings.
void add_weak_hits(const Clip& clip, std::span<Identity> identities);

}  // namespace egotrack::crowd
