#pragma once

#include <algorithm>

#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"

namespace egotrack {

// 0 up to `low`, 1 from `high`, and a straight line between.
inline double ramp(double value, double low, double high) { return std::clamp((value - low) / (high - low), 0.0, 1.0); }

// The standard set.
std::unique_ptr<FaceDetector> load_yunet(const ModelSet& models, Device device);
std::unique_ptr<FaceEmbedder> load_sface(const ModelSet& models, Device device);

// The bundled set.
std::unique_ptr<FaceDetector> load_mmod(const ModelSet& models, Device device);
std::unique_ptr<FaceEmbedder> load_resnet(const ModelSet& models, Device device);

}  // namespace egotrack
