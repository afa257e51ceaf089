#pragma once

#include "egotrack/core/device.h"
#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/model_set.h"
#include "egotrack/models/network.h"

namespace egotrack {

// OSNet x0.25 (Zhou et al. 2019). It knows clothes, so it says little across days, and the cosine of two strangers
// depends on the weights and on the scene. Safe to call from several threads. Each call runs on the caller's thread
// alone.
class BodyEmbedder {
 public:
  // For a set that finds_bodies().
  explicit BodyEmbedder(const ModelSet& models, Device device = Device::cpu);

  // Fills the body's `embedding`, and its `quality` from the number of pixels that show it.
  void embed(const Picture& picture, Detection& body) const;

 private:
  Network network_;
};

}  // namespace egotrack
