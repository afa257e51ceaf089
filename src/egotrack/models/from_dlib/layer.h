#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace egotrack {

// One step of a network, in dlib's terms.
struct Layer {
  enum class Kind { convolution, affine, relu, max_pool, average_pool, fully_connected, tag, skip, add };

  Kind kind;
  int outputs = 0;
  cv::Size window, stride, padding;  // A pool with an empty window covers everything.
  int tag = 0;                       // The one that the layer sets, goes back to or adds.
  std::vector<float> weights;        // For a convolution: by output, input, row and column.
  std::vector<float> biases;

  int convolution_inputs() const { return static_cast<int>(weights.size()) / outputs / window.area(); }
};

// From input to output.
using Layers = std::vector<Layer>;

}  // namespace egotrack
