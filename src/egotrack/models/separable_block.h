#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <span>
#include <vector>

namespace egotrack {

// A convolution followed by PReLU.
struct RectifiedConvolution {
  std::vector<float> weights;  // By output, then input or place in the window.
  std::vector<float> biases, slopes;
};

// MobileNet's block: a 3 x 3 convolution of each channel alone, padded by one, then a 1 x 1 convolution. SFace is
// thirteen of these. The second convolution is nearly all the work, and is done in 16-bit integers, which multiply at
// twice the rate of floats and agree with them to three digits.
struct SeparableBlock {
  static constexpr int kChannelMultiple = 32;  // Of both the inputs and the outputs.
  static constexpr int kLargestActivation = 4095;
  static constexpr int kPanel = 16;

  SeparableBlock(const RectifiedConvolution& depthwise, const RectifiedConvolution& pointwise, int stride);

  cv::Size output_size(cv::Size input) const {
    return {(input.width - 1) / stride + 1, (input.height - 1) / stride + 1};
  }

  // Both arrays are by row, column and channel.
  void run(const float* input, cv::Size size, float* output) const;

  int inputs, outputs, stride;
  std::vector<float> taps, tap_biases, tap_slopes;  // The taps are by place in the window, then channel.
  std::vector<std::int16_t> weights;                // By panel of outputs, pair of inputs, output and input.
  std::vector<float> weight_steps, biases, slopes;
};

// The finest step at which no weight overflows 16 bits, and no sum of their products with activations 32.
float weight_step(std::span<const float> weights);

}  // namespace egotrack
