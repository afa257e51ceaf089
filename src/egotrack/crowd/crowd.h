#pragma once

#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/core/recording.h"
#include "egotrack/core/track.h"

namespace egotrack {

// Everyone in a video, from one observation for each frame, with their embeddings. It reads no pixels.
//
// A track is one unbroken stay in view within one event, and has a sighting in each of its frames. Tracks are in order
// of their first frames, and those of one person share an `identity`, counted from 0.
std::vector<Track> track_crowd(const Recording& recording, std::span<const Observation> observations,
                               std::span<const Event> events);

}  // namespace egotrack
