#pragma once

#include <vector>

#include "egotrack/core/device.h"
#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"
#include "egotrack/models/model_set.h"
#include "egotrack/models/network.h"

namespace egotrack {

// YOLOX-nano (Ge et al. 2021). Safe to call from several threads. Each call runs on the caller's thread alone.
class BodyDetector {
 public:
  // From 0.6 a body is nearly sure, unless it is the wearer's own. The weakest are hints that need other evidence.
  static constexpr float kWeakestScore = 0.1F;
  static constexpr int kTrainedSide = 416;

  // For a set that finds_bodies().
  explicit BodyDetector(const ModelSet& models, Device device = Device::cpu);

  // Bodies with no embedding, best first and clipped to the picture. The picture is reduced or enlarged to `long_side`,
  // whose square the time grows with.
  std::vector<Detection> detect(const Picture& picture, int long_side = kTrainedSide) const;

 private:
  Network network_;
};

}  // namespace egotrack
