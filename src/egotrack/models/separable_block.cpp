// With this optimisation GCC keeps each sum in two registers, runs out of them, and takes half as long again.
#ifndef __clang__
#pragma GCC optimize("no-tree-pre")
#endif

#include "egotrack/models/separable_block.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <opencv2/core/fast_math.hpp>
#include <span>

// The kernel keeps arrays of vectors, which scalable ones cannot be. The other targets would only take time to compile.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/models/separable_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, SeparableBlock::kPanel> floats;
constexpr hn::RebindToSigned<decltype(floats)> sums;
constexpr hn::Repartition<std::int16_t, decltype(floats)> pairs;
constexpr int kLanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

// A tile of pixels by two vectors of outputs fills the 16 registers of AVX2. A run of pixels stays in the L2 cache.
constexpr int kTile = 5, kRunLength = 20 * kTile;

HWY_INLINE Floats prelu(Floats value, Floats slope) {
  return hn::IfNegativeThenElse(value, hn::Mul(value, slope), value);
}

// The depthwise convolution at one pixel. Returns the largest magnitude.
float filter_pixel(const SeparableBlock& block, const float* input, cv::Size size, cv::Point centre,
                   const float* padding, float* HWY_RESTRICT filtered) {
  const int channels = block.inputs;
  const float *window[9], *taps = block.taps.data(), *biases = block.tap_biases.data(),
                          *slopes = block.tap_slopes.data();
  HWY_UNROLL(9)
  for (int tap = 0; tap < 9; ++tap) {
    const int column = centre.x + tap % 3 - 1, row = centre.y + tap / 3 - 1;
    const bool inside = column >= 0 && column < size.width && row >= 0 && row < size.height;
    window[tap] = inside ? input + (row * size.width + column) * channels : padding;
  }
  Floats largest = hn::Zero(floats);
  for (int channel = 0; channel < channels; channel += kLanes) {
    Floats sum = hn::LoadU(floats, biases + channel);
    HWY_UNROLL(9)
    for (int tap = 0; tap < 9; ++tap)
      sum =
          hn::MulAdd(hn::LoadU(floats, window[tap] + channel), hn::LoadU(floats, taps + tap * channels + channel), sum);
    sum = prelu(sum, hn::LoadU(floats, slopes + channel));
    largest = hn::Max(largest, hn::Abs(sum));
    hn::StoreU(sum, floats, filtered + channel);
  }
  return hn::ReduceMax(floats, largest);
}

void quantise(std::span<const float> values, float step, std::int16_t* HWY_RESTRICT result) {
  const hn::Rebind<std::int16_t, decltype(floats)> narrow;
  const Floats per_step = hn::Set(floats, 1 / step);
  for (std::size_t i = 0; i < values.size(); i += kLanes)
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::Mul(hn::LoadU(floats, &values[i]), per_step))), narrow,
               result + i);
}

// The pointwise convolution of a tile, for two vectors of outputs from `first` on. Only `pixels` of it are stored.
HWY_INLINE void mix_tile(const SeparableBlock& block, const std::int16_t* activations, const float* steps, int pixels,
                         int first, float* HWY_RESTRICT output) {
  constexpr int kPanel = SeparableBlock::kPanel;
  const int inputs = block.inputs;
  const auto weights_of = [&](int i) { return &block.weights[i / kPanel * kPanel * inputs + 2 * (i % kPanel)]; };
  const std::int16_t* weights[2] = {weights_of(first), weights_of(first + kLanes)};
  hn::Vec<decltype(sums)> totals[2 * kTile], spares[2 * kTile];  // Some processors keep a sum in two parts.
  HWY_UNROLL(10)
  for (int i = 0; i < 2 * kTile; ++i) totals[i] = spares[i] = hn::Zero(sums);

  for (int input = 0; input < inputs; input += 2) {
    const auto low = hn::LoadU(pairs, weights[0] + input * kPanel),
               high = hn::LoadU(pairs, weights[1] + input * kPanel);
    HWY_UNROLL(5)
    for (int i = 0; i < 2 * kTile; i += 2) {
      std::int32_t two_inputs = 0;
      std::memcpy(&two_inputs, activations + i / 2 * inputs + input, sizeof two_inputs);
      const auto pair = hn::BitCast(pairs, hn::Set(sums, two_inputs));
      totals[i] = hn::ReorderWidenMulAccumulate(sums, pair, low, totals[i], spares[i]);
      totals[i + 1] = hn::ReorderWidenMulAccumulate(sums, pair, high, totals[i + 1], spares[i + 1]);
    }
  }

  const int outputs = block.outputs;
  HWY_UNROLL(2)
  for (int half = 0; half < 2; ++half) {
    const int channel = first + half * kLanes;
    const Floats weight_step = hn::LoadU(floats, &block.weight_steps[channel]);
    const Floats bias = hn::LoadU(floats, &block.biases[channel]), slope = hn::LoadU(floats, &block.slopes[channel]);
    HWY_UNROLL(5)
    for (int pixel = 0; pixel < kTile; ++pixel) {
      const auto total = hn::RearrangeToOddPlusEven(totals[2 * pixel + half], spares[2 * pixel + half]);
      const Floats value =
          hn::MulAdd(hn::ConvertTo(floats, total), hn::Mul(hn::Set(floats, steps[pixel]), weight_step), bias);
      if (pixel < pixels) hn::StoreU(prelu(value, slope), floats, output + pixel * outputs + channel);
    }
  }
}

void run_block(const SeparableBlock& block, const float* input, cv::Size size, float* output) {
  const cv::Size result = block.output_size(size);
  const std::vector<float> padding(block.inputs);
  std::vector<float> filtered(block.inputs), steps(kRunLength);
  std::vector<std::int16_t> activations(kRunLength * block.inputs);
  for (int start = 0; start < result.area(); start += kRunLength) {
    const int pixels = std::min(kRunLength, result.area() - start);
    for (int i = 0; i < pixels; ++i) {
      const cv::Point centre((start + i) % result.width * block.stride, (start + i) / result.width * block.stride);
      const float largest = filter_pixel(block, input, size, centre, padding.data(), filtered.data());
      steps[i] = std::max(largest, 1e-20F) / SeparableBlock::kLargestActivation;
      quantise(filtered, steps[i], &activations[i * block.inputs]);
    }
    for (int first = 0; first < block.outputs; first += 2 * kLanes)
      for (int i = 0; i < pixels; i += kTile)
        mix_tile(block, &activations[i * block.inputs], &steps[i], pixels - i, first,
                 output + (start + i) * block.outputs);
  }
}

}  // namespace
}  // namespace egotrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack {

float weight_step(std::span<const float> weights) {
  float largest = 1e-20F, total = 0;
  for (const float weight : weights) {
    largest = std::max(largest, std::abs(weight));
    total += std::abs(weight);
  }
  constexpr int total_limit = std::numeric_limits<std::int32_t>::max() / SeparableBlock::kLargestActivation;
  const float room_for_rounding = weights.size();
  return std::max(largest / std::numeric_limits<std::int16_t>::max(), total / (total_limit - room_for_rounding));
}

SeparableBlock::SeparableBlock(const RectifiedConvolution& depthwise, const RectifiedConvolution& pointwise, int stride)
    : inputs(std::ssize(depthwise.biases)),
      outputs(std::ssize(pointwise.biases)),
      stride(stride),
      taps(9 * inputs),
      tap_biases(depthwise.biases),
      tap_slopes(depthwise.slopes),
      weights(inputs * outputs),
      biases(pointwise.biases),
      slopes(pointwise.slopes) {
  for (int i = 0; i < 9 * inputs; ++i) taps[i % 9 * inputs + i / 9] = depthwise.weights[i];
  for (int output = 0; output < outputs; ++output) {
    const auto row = std::span(pointwise.weights).subspan(output * inputs, inputs);
    const float step = weight_steps.emplace_back(weight_step(row));
    std::int16_t* first = &weights[output / kPanel * kPanel * inputs + 2 * (output % kPanel)];
    for (int input = 0; input < inputs; ++input) first[input / 2 * 2 * kPanel + input % 2] = cvRound(row[input] / step);
  }
}

HWY_EXPORT(run_block);

void SeparableBlock::run(const float* input, cv::Size size, float* output) const {
  HWY_DYNAMIC_DISPATCH(run_block)(*this, input, size, output);
}

}  // namespace egotrack
#endif
