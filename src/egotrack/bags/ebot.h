#pragma once

#include <span>
#include <vector>

#include "egotrack/bags/matcher.h"
#include "egotrack/bags/prototype.h"
#include "egotrack/core/observation.h"
#include "egotrack/core/track.h"

namespace egotrack {

// The steps by which one trackable event got its tracks.
struct EventTrace {
  int event = 0;
  std::vector<Tracklet> tracklets;
  std::vector<double> tracklet_confidences;
  std::vector<Bag> bags, dropped_bags;  // Those that passed the density test, and the rest.
  std::vector<Prototype> prototypes;    // One for each of `bags`.
};

struct EbotResult {
  std::vector<Track> tracks;  // In the trace's order.
  std::vector<EventTrace> trace;
};

// Aghaei, Dimiccoli and Radeva, "Multi-Face Tracking by Extended Bag-of-Tracklets in Egocentric Videos".
EbotResult track_with_ebot(std::span<const Observation> observations, std::span<const Event> events,
                           const Matcher& matcher, const EbotOptions& options, const Progress& progress = no_progress);

}  // namespace egotrack
