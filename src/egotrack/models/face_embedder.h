#pragma once

#include <memory>

#include "egotrack/core/device.h"
#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// Safe to call from several threads. Each call runs on the caller's thread alone.
class FaceEmbedder {
 public:
  virtual ~FaceEmbedder() = default;

  // Fills the face's `embedding` and `quality`. A face without landmarks is taken to look straight ahead.
  virtual void embed(const Picture& picture, Detection& face) const = 0;
};

std::unique_ptr<FaceEmbedder> load_face_embedder(const ModelSet& models, Device device = Device::cpu);

}  // namespace egotrack
