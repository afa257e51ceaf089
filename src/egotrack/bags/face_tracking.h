#pragma once

#include <span>

#include "egotrack/bags/ebot.h"
#include "egotrack/bags/means.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/face_detector.h"

namespace egotrack {

// eBoT's constants for matches that are scored as probabilities.
EbotOptions face_options();

// The default method: eBoT over faces, attire and position, with a second look where the detector failed.
EbotResult track_faces(std::span<const Observation> observations, std::span<const Event> events,
                       const FrameSource& frames, const FaceDetector& detector, const EbotOptions& options,
                       const Means& means = {}, const Progress& progress = no_progress);

}  // namespace egotrack
