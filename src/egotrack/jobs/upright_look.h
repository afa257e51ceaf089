#pragma once

#include <functional>

#include "egotrack/jobs/upright.h"
#include "egotrack/models/body_detector.h"
#include "egotrack/models/face_detector.h"

namespace egotrack {

struct TurnDetectors {
  const FaceDetector* faces = nullptr;
  const BodyDetector* bodies = nullptr;  // Or none.
};

// Looks at the recording's frames, to which it refers. Neither they nor the detectors are opened until the first look,
// which most recordings never need.
TurnedLook look_into(const Recording& recording, std::function<TurnDetectors()> open_detectors);

}  // namespace egotrack
