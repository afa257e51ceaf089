// The steps that weigh all their input's channels, which is most of a network's work. They multiply whole numbers:
// 16-bit ones at twice the rate of floats, and 8-bit ones at nearly four times.

// With this optimisation GCC keeps each sum in two registers, and runs out of them.
#ifndef __clang__
#pragma GCC optimize("no-tree-pre")
#endif

#include <hwy/cache_control.h>

#include <cstring>
#include <opencv2/core.hpp>

#include "egotrack/models/lean_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/models/lean_products.cpp"
#include <hwy/foreach_target.h>

#include "egotrack/models/lean_rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace egotrack::lean::HWY_NAMESPACE {
namespace {

// A tile of pixels by a panel of outputs fills the 16 registers of AVX2.
constexpr int kTile = 5, kSums = kTile * kVectors;

constexpr int kWordsInBlock = kBlock / 4;

// The rounded windows of a run of output pixels. They may be read for a tile beyond the last.
struct Windows {
  const char* first;
  int pixels;
  std::ptrdiff_t pixel_step, row_step;  // In bytes.
  const float* units;                   // By pixel.
};

// Gives `add` the number of a sum, a word of its pixel's values in every lane, and that word's weights.
HWY_INLINE void each_product(const char* values, std::ptrdiff_t pixel_step, const std::int32_t* weights, int words,
                             const auto& add) {
  for (const char* const end = values + 4 * words; values != end; values += 4, weights += kPanel) {
    HWY_UNROLL(5)
    for (int pixel = 0; pixel < kTile; ++pixel) {
      std::int32_t word = 0;
      std::memcpy(&word, values + pixel * pixel_step, sizeof word);
      HWY_UNROLL(4)
      for (int part = 0; part < kVectors; ++part)
        add(pixel * kVectors + part, hn::Set(kWords, word), hn::Load(kWords, weights + part * kLanes));
    }
  }
}

HWY_INLINE void sum_shorts(const char* values, const Windows& windows, const std::int32_t* weights, int rows, int words,
                           Words* totals) {
  Words spares[kSums];  // Some processors keep a sum in two parts.
  HWY_UNROLL(20)
  for (Words& spare : spares) spare = hn::Zero(kWords);
  for (int row = 0; row < rows; ++row, values += windows.row_step, weights += words * kPanel) {
    each_product(values, windows.pixel_step, weights, words, [&](int i, Words two, Words their) HWY_ATTR {
      totals[i] = hn::ReorderWidenMulAccumulate(kWords, hn::BitCast(kShorts, two), hn::BitCast(kShorts, their),
                                                totals[i], spares[i]);
    });
  }
  HWY_UNROLL(20)
  for (int i = 0; i < kSums; ++i) totals[i] = hn::RearrangeToOddPlusEven(totals[i], spares[i]);
}

// A block's first word is where its sums start, to take out kValueOffset. They may wrap round on the way.
HWY_INLINE void sum_bytes(const char* values, const Windows& windows, const std::int32_t* weights, int words,
                          Words* totals) {
  const hn::RebindToUnsigned<decltype(kBytes)> raised;
  for (; words > 0; words -= 1 + kWordsInBlock, weights += (1 + kWordsInBlock) * kPanel, values += kBlock) {
    const int count = std::min(words - 1, kWordsInBlock);  // Were it plainly constant, GCC would run out of registers.
    Shorts sums[kSums];
    HWY_UNROLL(20)
    for (int i = 0; i < kSums; ++i) sums[i] = hn::BitCast(kShorts, hn::Load(kWords, weights + i % kVectors * kLanes));
    each_product(values, windows.pixel_step, weights + kPanel, count, [&](int i, Words four, Words their) HWY_ATTR {
      sums[i] =
          hn::Add(sums[i], hn::SatWidenMulPairwiseAdd(kShorts, hn::BitCast(raised, four), hn::BitCast(kBytes, their)));
    });
    HWY_UNROLL(20)
    for (int i = 0; i < kSums; ++i)
      totals[i] = hn::Add(totals[i], hn::WidenMulPairwiseAdd(kWords, sums[i], hn::Set(kShorts, 1)));
  }
}

// One panel of outputs, for the whole run.
template <bool kInBytes>
HWY_NOINLINE void mix(const Step& step, int channel, Windows windows, std::ptrdiff_t depth, const auto rectified,
                      float* HWY_RESTRICT output) {
  const int rows = step.window.side, words = step.packed.words_in_row;
  const std::int32_t* const weights = &step.packed.words[channel * rows * words];
  const float *weight_units = &step.packed.units[channel], *biases = &step.biases[channel];
  for (int start = 0; start < windows.pixels; start += kTile) {
    Words totals[kSums];
    HWY_UNROLL(20)
    for (Words& total : totals) total = hn::Zero(kWords);
    const char* const values = windows.first + start * windows.pixel_step;
    if constexpr (kInBytes) sum_bytes(values, windows, weights, words, totals);
    if constexpr (!kInBytes) sum_shorts(values, windows, weights, rows, words, totals);
    HWY_UNROLL(4)
    for (int part = 0; part < kVectors; ++part) {
      const Floats weight_unit = hn::LoadU(kFloats, weight_units + part * kLanes);
      const Floats bias = hn::LoadU(kFloats, biases + part * kLanes);
      const Floats common_unit = hn::Mul(weight_unit, hn::Set(kFloats, *windows.units));
      const int first = channel + part * kLanes;
      HWY_UNROLL(5)
      for (int i = 0; i < kTile; ++i) {
        const Floats unit = kInBytes ? hn::Mul(weight_unit, hn::Set(kFloats, windows.units[start + i])) : common_unit;
        const Floats value = hn::MulAdd(hn::ConvertTo(kFloats, totals[i * kVectors + part]), unit, bias);
        if (start + i < windows.pixels)
          hn::StoreU(rectified(value, first), kFloats, output + (start + i) * depth + first);
      }
    }
  }
}

void mix_all(const Step& step, const Windows& windows, int depth, float* output) {
  with_rectifier(step, [&](const auto& rectified) HWY_ATTR {
    for (int channel = 0; channel < depth; channel += kPanel) {
      if (step.packed.in_bytes) mix<true>(step, channel, windows, depth, rectified, output);
      if (!step.packed.in_bytes) mix<false>(step, channel, windows, depth, rectified, output);
    }
  });
  activate_smoothly(step.activation, output, windows.pixels * depth);
}

// Memory that each thread keeps from call to call.
template <typename Number>
Number* scratch(std::size_t count) {
  thread_local hwy::AlignedVector<Number> numbers;
  if (numbers.size() < count) numbers.resize(count);
  return numbers.data();
}

// A 1 x 1 convolution, in runs of pixels that stay in the nearest cache.
void convolve_pixels(const Step& step, const Map& input, const Map& output) {
  const int depth = input.depth, run = kTile * std::max(800 / std::max(depth, output.depth), 4);
  auto* const shorts = scratch<std::int16_t>(run * depth);
  auto* const bytes = scratch<std::int8_t>(run * depth);
  auto* const units = scratch<float>(run);
  for (int start = 0; start < input.pixels(); start += run) {
    const int pixels = std::min(run, input.pixels() - start);
    const float* const values = input.values + start * depth;
    const float unit = short_unit(values, pixels * depth);
    to_shorts(values, pixels * depth, unit, shorts);
    Windows windows{reinterpret_cast<const char*>(shorts), pixels, 2 * depth, 0, &unit};
    if (step.packed.in_bytes) {
      for (int i = 0; i < pixels; ++i)
        units[i] = unit * to_bytes<Operand::values>(shorts + i * depth, depth, bytes + i * depth);
      windows = {reinterpret_cast<const char*>(bytes), pixels, depth, 0, units};
    }
    mix_all(step, windows, output.depth, output.values + start * output.depth);
  }
}

void convolve(const Step& step, const Map& input, const Map& band, int first) {
  const Rows seen = step.window.over({first, first + band.rows}), inside = seen.within(input.rows);
  if (step.window == Window{}) return convolve_pixels(step, input.part(seen), band);

  const int stride = step.window.stride, margin = step.window.padding * input.depth;
  const int row_size = input.row_size() + 2 * margin;
  auto* const shorts = scratch<std::int16_t>(seen.size() * row_size + (kTile * stride + 1) * input.depth);
  std::fill_n(shorts, seen.size() * row_size, 0);
  float unit = 0;
  for (int row = inside.begin; row < inside.end; ++row)
    unit = std::max(unit, short_unit(input.row(row), input.row_size()));
  for (int row = inside.begin; row < inside.end; ++row)
    to_shorts(input.row(row), input.row_size(), unit, shorts + (row - seen.begin) * row_size + margin);
  for (int row = 0; row < band.rows; ++row) {
    const auto* const values = reinterpret_cast<const char*>(shorts + row * stride * row_size);
    mix_all(step, {values, band.columns, 2 * stride * input.depth, 2 * row_size, &unit}, band.depth, band.row(row));
  }
}

// It takes as long as reading its weights does, so they stay as the file has them.
void weigh_all(const Step& step, const Map& input, const Map& output) {
  const int count = input.pixels() * input.channels, blocks = count / kBlock;
  const auto& [scales, bytes, zeros] = step.weights;
  CV_Assert(bytes.size() == std::size_t{1} * count * step.channels);
  cv::Mat1f by_channel(input.channels, input.pixels(), scratch<float>(count));
  cv::transpose(cv::Mat1f(input.pixels(), input.channels, input.values, input.depth * sizeof(float)), by_channel);
  auto* const shorts = scratch<std::int16_t>(count);
  const float unit = short_unit(by_channel[0], count);
  to_shorts(by_channel[0], count, unit, shorts);

  const hn::Rebind<std::int8_t, decltype(kShorts)> narrow;
  const auto* weights = reinterpret_cast<const std::int8_t*>(bytes.data());
  std::fill_n(output.values, output.depth, 0);
  for (int channel = 0; channel < step.channels; ++channel) {
    Floats total = hn::Zero(kFloats);
    for (int block = 0; block < blocks; ++block, weights += kBlock) {
      const Shorts zero = hn::Set(kShorts, static_cast<std::int8_t>(zeros[channel * blocks + block]));
      hwy::Prefetch(weights + 32 * kBlock);
      Words sum = hn::Zero(kWords);
      HWY_UNROLL(8)
      for (int i = 0; i < kBlock; i += 2 * kLanes) {
        const Shorts some = hn::Sub(hn::PromoteTo(kShorts, hn::LoadU(narrow, weights + i)), zero);
        sum = hn::Add(sum, hn::WidenMulPairwiseAdd(kWords, some, hn::Load(kShorts, shorts + block * kBlock + i)));
      }
      total = hn::MulAdd(hn::ConvertTo(kFloats, sum), hn::Set(kFloats, scales[channel * blocks + block]), total);
    }
    output.values[channel] = hn::ReduceSum(kFloats, total) * unit + step.biases[channel];
  }
}

// Returns the unit.
float to_weight_bytes(std::span<const float> weights, std::vector<std::int32_t>& words) {
  auto* const shorts = scratch<std::int16_t>(weights.size());
  auto* const bytes = scratch<std::int8_t>(weights.size());
  float unit = short_unit(weights.data(), weights.size());
  to_shorts(weights.data(), weights.size(), unit, shorts);
  unit *= to_bytes<Operand::weights>(shorts, weights.size(), bytes);
  std::int32_t* word = words.data();
  for (const auto* block = bytes; block != bytes + weights.size(); block += kBlock, word += 1 + kWordsInBlock) {
    int first_half = 0, second_half = 0;
    for (int i = 0; i < kBlock; i += 4)
      first_half += block[i] + block[i + 1], second_half += block[i + 2] + block[i + 3];
    const std::int16_t starts[] = {std::int16_t(-kValueOffset * first_half), std::int16_t(-kValueOffset * second_half)};
    std::memcpy(word, starts, sizeof starts);
    std::memcpy(word + 1, block, kBlock);
  }
  return unit;
}

// Returns the finest unit in which no weight overflows 16 bits, and no sum 32.
float to_weight_shorts(std::span<const float> weights, std::vector<std::int32_t>& words) {
  float total = 0;
  for (const float weight : weights) total += std::abs(weight);
  const int room = INT32_MAX / kLargestShort - std::ssize(weights);  // Less what rounding can add.
  const float unit = std::max(short_unit(weights.data(), weights.size()) * kLargestShort / INT16_MAX, total / room);
  auto* const shorts = scratch<std::int16_t>(weights.size());
  to_shorts(weights.data(), weights.size(), unit, shorts);
  std::memcpy(words.data(), shorts, weights.size() * sizeof *shorts);
  return unit;
}

void pack_convolution(Step& step, int inputs, int input_depth, bool bytes_allowed) {
  const int side = step.window.side, area = side * side, row_size = cv::alignSize((side - 1) * input_depth + inputs, 2);
  auto& [in_bytes, words_in_row, words, units] = step.packed;
  in_bytes = bytes_allowed && step.window == Window{} && inputs % kBlock == 0;
  words_in_row = in_bytes ? inputs / kBlock * (1 + kWordsInBlock) : row_size / 2;
  words.resize(padded(step.channels) * side * words_in_row);
  units.resize(padded(step.channels));

  std::vector<float> weights(inputs * area);
  std::vector<float> as_seen(side * row_size);  // In the order of the window's values.
  std::vector<std::int32_t> own(side * words_in_row);
  for (int output = 0; output < step.channels; ++output) {
    step.weights.read(output * weights.size(), weights);
    for (int place = 0; place < area; ++place) {
      float* const pixel = &as_seen[place / side * row_size + place % side * input_depth];
      for (int input = 0; input < inputs; ++input) pixel[input] = weights[input * area + place];
    }
    units[output] = in_bytes ? to_weight_bytes(as_seen, own) : to_weight_shorts(as_seen, own);
    std::int32_t* const first = &words[output / kPanel * kPanel * own.size() + output % kPanel];
    for (std::size_t i = 0; i < own.size(); ++i) first[i * kPanel] = own[i];
  }
  step.weights = {};
}

}  // namespace
}  // namespace egotrack::lean::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack::lean {

HWY_EXPORT(pack_convolution);
HWY_EXPORT(convolve);
HWY_EXPORT(weigh_all);

void pack_convolution(Step& step, int inputs, int input_depth, bool bytes_allowed) {
  HWY_DYNAMIC_DISPATCH(pack_convolution)(step, inputs, input_depth, bytes_allowed);
}

void convolve(const Step& step, const Map& input, const Map& band, int first) {
  HWY_DYNAMIC_DISPATCH(convolve)(step, input, band, first);
}

void weigh_all(const Step& step, const Map& input, const Map& output) {
  HWY_DYNAMIC_DISPATCH(weigh_all)(step, input, output);
}

}  // namespace egotrack::lean
#endif
