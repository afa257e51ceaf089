#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The parts of a LeanNetwork.
namespace egotrack::lean {

// Channels are worked on this many at a time.
inline constexpr int kPanel = 16;
inline int padded(int channels) { return (channels + kPanel - 1) / kPanel * kPanel; }

// Weights and values in 8 bits are worked on in blocks of this many.
inline constexpr int kBlock = 64;

// From `begin` up to, but not including, `end`.
struct Rows {
  int begin = 0, end = 0;

  int size() const { return end - begin; }
  Rows within(int rows) const { return {std::max(begin, 0), std::min(end, rows)}; }
};

// Values by row, column and channel. It does not own them.
struct Map {
  float* values = nullptr;
  int rows = 0, columns = 0, channels = 0;
  int depth = 0;    // The values in a pixel: its channels and, but for the network's input, finite padding.
  int kept = rows;  // There is room for this many rows. Each later one takes the place of the oldest.

  int pixels() const { return rows * columns; }
  std::size_t row_size() const { return std::size_t{1} * columns * depth; }
  std::size_t size() const { return kept * row_size(); }
  float* row(int index) const { return values + index % kept * row_size(); }

  // Rows that lie one after another, as a map of their own.
  Map part(Rows some) const { return {row(some.begin), some.size(), columns, channels, depth}; }
};

enum class Activation { none, relu, prelu, sigmoid, silu };

struct Window {
  int side = 1, stride = 1, padding = 0;

  int steps_in(int length) const { return (length + 2 * padding - side) / stride + 1; }
  // What these rows of output see of the input, padding included.
  Rows over(Rows output) const { return {output.begin * stride - padding, (output.end - 1) * stride - padding + side}; }
  bool operator==(const Window&) const = default;
};

// As the file has them, by output, input, row and column. Either plain floats, or signed bytes in blocks: then a weight
// is its byte less its block's zero, times its block's float.
struct Weights {
  std::vector<float> floats;
  std::string bytes, zeros;

  std::size_t size() const { return bytes.empty() ? floats.size() : bytes.size(); }
  std::size_t block() const { return size() / floats.size(); }

  // Fills `values` with whole blocks, from the weight `first` on.
  void read(std::size_t first, std::span<float> values) const;
};

// A convolution's weights as whole numbers: two of 16 bits in a word, or four of 8.
struct PackedWeights {
  bool in_bytes = false;
  int words_in_row = 0;                    // Of the window, for one output.
  hwy::AlignedVector<std::int32_t> words;  // By panel, row of the window, word and output.
  std::vector<float> units;                // What one is worth, by output.
};

// Makes one map from others.
struct Step {
  enum class Kind {
    input,  // The picture times the one weight, plus the one bias.
    convolution,
    depthwise,  // 3 x 3, padded by one, at a stride of 1 or 2.
    dense,      // Of the whole input, by channel and then pixel. Its weights are bytes, in blocks of kBlock.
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
  Weights weights;
  std::vector<float> biases, slopes;
  PackedWeights packed;     // A convolution's weights, once they are packed.
  std::vector<float> taps;  // A depthwise step's, by place in the window and channel.

  void each_input(const auto& visit) const {
    for (const int input : inputs)
      if (input != kAbsent) visit(input);
  }
};

// Puts the weights in the form that the kernels read. Bytes are used only where they gain.
void pack_convolution(Step& step, int inputs, int input_depth, bool bytes_allowed);
void pack_depthwise(Step& step);

// These fill `band`, which is the output's rows from `first` on.
void convolve(const Step& step, const Map& input, const Map& band, int first);
void convolve_depthwise(const Step& step, const Map& input, const Map& band, int first);
void pool(const Step& step, const Map& input, const Map& band, int first);
void blend(const Step& step, std::span<const Map> inputs, const Map& band, int first);
void weigh_all(const Step& step, const Map& input, const Map& output);

}  // namespace egotrack::lean
