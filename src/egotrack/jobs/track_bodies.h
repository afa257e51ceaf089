#pragma once

#include "egotrack/core/analysis.h"
#include "egotrack/core/device.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// Adds to a photo-stream's tracks the sightings in which a companion shows a body and no face. Without `across_events`
// the tracks must have been settled within their events, and nobody is compared with anyone in another. The set must be
// one that finds_bodies(), and its body networks are loaded only if some photo needs them.
void add_body_sightings(Analysis& analysis, const FrameSource& photos, const ModelSet& models, Device device,
                        bool across_events);

}  // namespace egotrack
