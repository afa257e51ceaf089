#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/models/model_set.h"
#include "egotrack/models/network.h"

namespace egotrack {

// One pass of the standard set's face detector, for callers that choose their own views of a picture. It sees faces of
// about 10 to 300 pixels. Safe to call from several threads.
class FaceScanner {
 public:
  explicit FaceScanner(const ModelSet& models, Device device = Device::cpu);

  // Every candidate from `weakest_score` up, in pixels of `bgr`. They overlap, and are not clipped to the picture.
  std::vector<Detection> scan(const cv::Mat& bgr, float weakest_score) const;

  Device device() const { return network_.device(); }

 private:
  Network network_;
};

}  // namespace egotrack
