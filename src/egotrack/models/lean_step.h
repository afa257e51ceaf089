#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The parts of a LeanNetwork.
namespace egotrack::lean {

// Channels are worked on this many at a time.
inline constexpr int kPanel = 16;
inline int padded(int channels) { return (channels + kPanel - 1) / kPanel * kPanel; }

// Values by row, column and channel. It does not own them.
struct Map {
  float* values = nullptr;
  int rows = 0, columns = 0, channels = 0;
  int depth = 0;  // The values in a pixel: its channels and, but for the network's input, finite padding.

  int pixels() const { return rows * columns; }
  std::size_t size() const { return std::size_t{1} * pixels() * depth; }
  float* at(int row, int column) const { return values + (std::ptrdiff_t{1} * row * columns + column) * depth; }
};

enum class Activation { none, relu, sigmoid, silu };

struct Window {
  int side = 1, stride = 1, padding = 0;

  int steps_in(int length) const { return (length + 2 * padding - side) / stride + 1; }
  bool operator==(const Window&) const = default;
};

// Makes one map from others.
struct Step {
  enum class Kind {
    input,
    convolution,
    depthwise,  // 3 x 3, padded by one.
    blend,      // The first input, times the second's one pixel, plus the third. Those two may be absent.
    max_pool,
    mean_pool,
    mean,  // Of all pixels.
    doubling,
    join_channels,
    join_pixels,
  };
  static constexpr int kAbsent = -1;

  Kind kind = Kind::input;
  std::vector<int> inputs;  // Earlier steps.
  int channels = 0;
  Window window;
  Activation activation = Activation::none;
  std::vector<float> weights, biases;  // The weights by output, input, row and column, until they are packed.

  // Packed, a depthwise step has its `weights` by place and channel, and a convolution has these instead.
  std::vector<std::int16_t> whole_weights;  // By panel, row of the window, pair of values in it, output and value.
  std::vector<float> weight_steps;
  int pairs = 0;  // In a row of the window.
};

// These fill `output`, which has its size already. A convolution multiplies in 16-bit integers, as SeparableBlock does.
void convolve(const Step& step, const Map& input, const Map& output);
void convolve_depthwise(const Step& step, const Map& input, const Map& output);
void blend(const Step& step, std::span<const Map> inputs, const Map& output);
void pool(const Step& step, const Map& input, const Map& output);

}  // namespace egotrack::lean
