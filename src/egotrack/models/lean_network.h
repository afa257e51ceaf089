#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "egotrack/models/lean_plan.h"

namespace egotrack {

// Runs a small convolutional network on a CPU. Half of ONNX Runtime's time on these goes to moving values between its
// operators' layouts. Here there is one layout, and products are taken in 16-bit integers, which agree with floats to
// about three digits. Safe to run from several threads.
class LeanNetwork {
 public:
  explicit LeanNetwork(lean::Plan plan);

  // As Network::run(), for one picture.
  std::vector<cv::Mat> run(const cv::Mat& input) const;

 private:
  lean::Plan plan_;
  std::vector<int> buffers_;  // By step. One is used again as soon as its map has had its last reader.
  int buffer_count_ = 0;
};

}  // namespace egotrack
