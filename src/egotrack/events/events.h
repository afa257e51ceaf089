#pragma once

#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/recording.h"

namespace egotrack {

struct EventOptions {};

// Cuts a recording into events by R-clustering (Talavera et al. 2015). There is one observation for each frame.
// A damaged frame joins the event before it.
std::vector<Event> find_events(const Recording& recording, std::span<const Observation> observations,
                               const EventOptions& options = {});

}  // namespace egotrack
