#pragma once

#include <vector>

#include "egotrack/events/scenes.h"

namespace egotrack {

// The change detector ADWIN (Bifet and Gavalda 2007). It keeps a window of the latest frames, and drops the older
// part whenever that part's mean differs from the newer's by more than chance allows, at the risk `delta`.
// Returns the frames at which the window began anew.
std::vector<int> adwin_boundaries(const Scenes& scenes, double delta);

}  // namespace egotrack
