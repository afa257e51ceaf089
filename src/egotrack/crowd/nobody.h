#pragma once

#include "egotrack/crowd/identities.h"

namespace egotrack::crowd {

// Whether these hits are too few or too weak to be a person, or are the wearer's own hands or a fisheye's disc.
bool is_nobody(const Clip& clip, const Identity& identity);

}  // namespace egotrack::crowd
