#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "egotrack/models/lean_plan.h"

namespace egotrack {

// Runs a small convolutional network on a CPU. Half of ONNX Runtime's time on these goes to moving values through
// memory and between its operators' layouts. Here there is one layout, and a large map is made a few rows at a time, as
// its reader asks for them, so that they never leave the cache. Safe to run from several threads.
class LeanNetwork {
 public:
  // Products are taken in 16-bit integers, which agree with floats to about three digits. If bytes are allowed, the
  // wider 1 x 1 convolutions take half the time, and each errs by about 2 %.
  LeanNetwork(lean::Plan plan, bool bytes_allowed);

  // As Network::run(). The picture has three channels, of bytes or floats.
  std::vector<cv::Mat> run(const cv::Mat& picture) const;

 private:
  lean::Plan plan_;
};

}  // namespace egotrack
