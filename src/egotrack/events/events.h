#pragma once

#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/recording.h"

namespace egotrack {

// Costs are in squared distances between descriptors. Two photos of one setting are about 0.2 apart on that scale.
struct EventOptions {
  double cluster_cut = 0.45;      // The most that joining two clusters may cost. Lower offers the energy more clusters.
  double adwin_delta = 0.1;       // ADWIN's risk of a false change, from 0 to 1. Higher finds more.
  double adwin_share = 0.6;       // ADWIN's weight in the energy, from 0 to 1. Clustering has the rest.
  double smoothness = 0.11;       // The price of parting similar neighbours. Higher gives fewer, longer events.
  double max_pause_s = 4 * 3600;  // A longer pause, such as a night, ends an event whatever the photos show.
};

// Cuts a recording into events by R-clustering (Talavera et al. 2015). There is one observation for each frame.
// A damaged or unusable frame has no say, and joins the event before it. Throws UsageError for an option out of range.
std::vector<Event> find_events(const Recording& recording, std::span<const Observation> observations,
                               const EventOptions& options = {});

}  // namespace egotrack
