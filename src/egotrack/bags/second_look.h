#pragma once

#include <map>
#include <span>
#include <vector>

#include "egotrack/bags/means.h"
#include "egotrack/core/observation.h"
#include "egotrack/core/progress.h"
#include "egotrack/core/recording.h"
#include "egotrack/core/track.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/face_detector.h"

namespace egotrack {

// Looks again at each photo that lacks someone who was seen just before or after it, and adds what may be their face
// to the end of its observation's faces, too weak to be a seed. Whether it is theirs is left to the matcher. Returns
// the observations that this changed, by frame.
std::map<int, Observation> look_again(std::span<const Observation> observations, std::span<const Event> events,
                                      std::span<const Track> tracks, const FrameSource& frames,
                                      const FaceDetector& detector, const Means& means, const Progress& progress);

}  // namespace egotrack
