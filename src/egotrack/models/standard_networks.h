#pragma once

#include "egotrack/models/face_detector.h"
#include "egotrack/models/face_embedder.h"

namespace egotrack {

std::unique_ptr<FaceDetector> load_yunet(const ModelSet& models, Device device);
std::unique_ptr<FaceEmbedder> load_sface(const ModelSet& models, Device device);

}  // namespace egotrack
