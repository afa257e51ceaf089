#pragma once

#include <vector>

#include "egotrack/crowd/appearance.h"

namespace egotrack::crowd {

// Place alone now and then hands a tracklet from one person to another as they pass. This cuts it where its appearance
// changes. A cut in the wrong place costs little, since the pieces can be linked again.
std::vector<Tracklet> cut_at_swaps(const Clip& clip, const Tracklet& tracklet, const AppearanceScale& scale);

}  // namespace egotrack::crowd
