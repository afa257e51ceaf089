// With this optimisation GCC keeps each sum in two registers, and runs out of them.
#ifndef __clang__
#pragma GCC optimize("no-tree-pre")
#endif

#include <algorithm>
#include <cstring>

#include "egotrack/models/lean_step.h"
#include "egotrack/models/separable_block.h"

// The kernels keep arrays of vectors, which scalable ones cannot be. The other targets would only take time to compile.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/models/lean_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::lean::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kPanel> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kSums;
constexpr hn::Repartition<std::int16_t, decltype(kFloats)> kPairs;
constexpr int kLanes = hn::MaxLanes(kFloats), kVectors = kPanel / kLanes;
using Floats = hn::Vec<decltype(kFloats)>;

// A tile of pixels by a panel of outputs fills the 16 registers of AVX2.
constexpr int kTile = 5;

// 1 + exp(-x), to four digits.
HWY_INLINE Floats logistic_divisor(Floats x) {
  const Floats power = hn::Clamp(hn::Mul(x, hn::Set(kFloats, -1.442695F)), hn::Set(kFloats, -60), hn::Set(kFloats, 60));
  const Floats whole = hn::Round(power), rest = hn::Sub(power, whole);
  Floats series = hn::MulAdd(rest, hn::Set(kFloats, 0.05517167F), hn::Set(kFloats, 0.2426111F));
  series = hn::MulAdd(rest, hn::MulAdd(rest, series, hn::Set(kFloats, 0.6932610F)), hn::Set(kFloats, 0.9999281F));
  const auto bits = hn::Add(hn::BitCast(kSums, series), hn::ShiftLeft<23>(hn::ConvertInRangeTo(kSums, whole)));
  return hn::Add(hn::BitCast(kFloats, bits), hn::Set(kFloats, 1));
}

// As a pass of its own, over values that are still in the nearest cache, it has all the registers for its constants.
void activate(Activation activation, float* values, std::size_t count) {
  const auto each = [&](const auto& function) HWY_ATTR {
    for (std::size_t i = 0; i < count; i += kLanes)
      hn::StoreU(function(hn::LoadU(kFloats, values + i)), kFloats, values + i);
  };
  if (activation == Activation::relu) each([](Floats x) HWY_ATTR { return hn::Max(x, hn::Zero(kFloats)); });
  if (activation == Activation::silu) each([](Floats x) HWY_ATTR { return hn::Div(x, logistic_divisor(x)); });
  if (activation == Activation::sigmoid)
    each([](Floats x) HWY_ATTR { return hn::Div(hn::Set(kFloats, 1), logistic_divisor(x)); });
}

// The step at which the values just fit the integers' range.
float step_for(const float* values, std::size_t count) {
  Floats even = hn::Set(kFloats, 1e-20F), odd = even;
  std::size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
    even = hn::Max(even, hn::Abs(hn::LoadU(kFloats, values + i)));
    odd = hn::Max(odd, hn::Abs(hn::LoadU(kFloats, values + i + kLanes)));
  }
  for (; i < count; i += kLanes) even = hn::Max(even, hn::Abs(hn::LoadN(kFloats, values + i, count - i)));
  return hn::ReduceMax(kFloats, hn::Max(even, odd)) / SeparableBlock::kLargestActivation;
}

void quantise(const float* values, std::size_t count, float step, std::int16_t* HWY_RESTRICT result) {
  const Floats per_step = hn::Set(kFloats, 1 / step);
  const auto whole = [&](Floats x) HWY_ATTR { return hn::ConvertInRangeTo(kSums, hn::Round(hn::Mul(x, per_step))); };
  std::size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes)
    hn::StoreU(hn::OrderedDemote2To(kPairs, whole(hn::LoadU(kFloats, values + i)),
                                    whole(hn::LoadU(kFloats, values + i + kLanes))),
               kPairs, result + i);
  const hn::Rebind<std::int16_t, decltype(kFloats)> narrow;
  for (; i < count; i += kLanes)
    hn::StoreN(hn::DemoteTo(narrow, whole(hn::LoadN(kFloats, values + i, count - i))), narrow, result + i, count - i);
}

// The quantised windows of a run of output pixels. They may be read for a tile beyond the last.
struct Windows {
  const std::int16_t* first;
  int pixels, pixel_step, row_step;
  float step;
};

// One panel of outputs, for the whole run.
HWY_NOINLINE void mix(const Step& step, int channel, const Windows& windows, int depth, float* HWY_RESTRICT output) {
  const int rows = step.window.side, pairs = step.pairs;
  const std::ptrdiff_t pixel_step = windows.pixel_step;
  const std::int16_t* const panel = &step.whole_weights[channel * rows * pairs * 2];
  const float *weight_steps = &step.weight_steps[channel], *biases = &step.biases[channel];
  for (int start = 0; start < windows.pixels; start += kTile) {
    hn::Vec<decltype(kSums)> totals[kTile * kVectors], spares[kTile * kVectors];  // Some keep a sum in two parts.
    HWY_UNROLL(20)
    for (int i = 0; i < kTile * kVectors; ++i) totals[i] = spares[i] = hn::Zero(kSums);
    const std::int16_t* weights = panel;
    for (int row = 0; row < rows; ++row) {
      const std::int16_t* values = windows.first + start * pixel_step + row * windows.row_step;
      const std::int16_t* const end = values + 2 * pairs;
      do {
        HWY_UNROLL(5)
        for (int pixel = 0; pixel < kTile; ++pixel) {
          std::int32_t two_values = 0;
          std::memcpy(&two_values, values + pixel * pixel_step, sizeof two_values);
          const auto pair = hn::BitCast(kPairs, hn::Set(kSums, two_values));
          HWY_UNROLL(4)
          for (int part = 0; part < kVectors; ++part) {
            const int i = pixel * kVectors + part;
            totals[i] = hn::ReorderWidenMulAccumulate(kSums, pair, hn::LoadU(kPairs, weights + 2 * kLanes * part),
                                                      totals[i], spares[i]);
          }
        }
        weights += 2 * kPanel;
      } while ((values += 2) != end);
    }
    HWY_UNROLL(4)
    for (int part = 0; part < kVectors; ++part) {
      const Floats unit = hn::Mul(hn::LoadU(kFloats, weight_steps + part * kLanes), hn::Set(kFloats, windows.step));
      const Floats bias = hn::LoadU(kFloats, biases + part * kLanes);
      HWY_UNROLL(5)
      for (int pixel = 0; pixel < kTile; ++pixel) {
        const int i = pixel * kVectors + part;
        const Floats value =
            hn::MulAdd(hn::ConvertTo(kFloats, hn::RearrangeToOddPlusEven(totals[i], spares[i])), unit, bias);
        if (start + pixel < windows.pixels)
          hn::StoreU(value, kFloats, output + (start + pixel) * depth + channel + part * kLanes);
      }
    }
  }
}

void convolve(const Step& step, const Map& input, const Map& output) {
  thread_local std::vector<std::int16_t> whole;
  const auto finish = [&](const Windows& windows, float* result) HWY_ATTR {
    for (int channel = 0; channel < output.depth; channel += kPanel) mix(step, channel, windows, output.depth, result);
    activate(step.activation, result, windows.pixels * output.depth);
  };
  const auto [side, stride, padding] = step.window;
  if (step.window == Window{}) {
    const int run = kTile * std::max(800 / std::max(input.depth, output.depth), 4);  // To stay in the nearest cache.
    whole.resize(std::max<std::size_t>(whole.size(), (run + 1) * input.depth));
    for (int start = 0; start < input.pixels(); start += run) {
      const int pixels = std::min(run, input.pixels() - start);
      const float unit = step_for(input.at(0, start), pixels * input.depth);
      quantise(input.at(0, start), pixels * input.depth, unit, whole.data());
      finish({whole.data(), pixels, input.depth, 0, unit}, output.at(0, start));
    }
    return;
  }
  const int row_step = (input.columns + 2 * padding) * input.depth;
  whole.assign((input.rows + 2 * padding) * row_step + (kTile * stride + 1) * input.depth, 0);
  const float unit = step_for(input.values, input.size());
  for (int row = 0; row < input.rows; ++row)
    quantise(input.at(row, 0), input.columns * input.depth, unit,
             &whole[(row + padding) * row_step + padding * input.depth]);
  for (int row = 0; row < output.rows; ++row)
    finish({&whole[row * stride * row_step], output.columns, stride * input.depth, row_step, unit}, output.at(row, 0));
}

void convolve_depthwise(const Step& step, const Map& input, const Map& output) {
  const int stride = step.window.stride, columns = input.columns, results = output.columns;
  const std::ptrdiff_t depth = input.depth;
  for (int row = 0; row < output.rows; ++row) {
    for (int channel = 0; channel < depth; channel += kLanes) {
      // A row outside the map is replaced by another, with weights of zero.
      const float* lines[3];
      Floats taps[9];
      HWY_UNROLL(9)
      for (int i = 0; i < 9; ++i) {
        const int source = row * stride + i / 3 - 1, inside = std::clamp(source, 0, input.rows - 1);
        lines[i / 3] = input.at(inside, 0) + channel;
        taps[i] = source == inside ? hn::LoadU(kFloats, &step.weights[i * depth + channel]) : hn::Zero(kFloats);
      }
      const Floats bias = hn::LoadU(kFloats, &step.biases[channel]);
      float* HWY_RESTRICT result = output.at(row, 0) + channel;
      const auto side = [&](int column, int place, Floats sum) HWY_ATTR {
        HWY_UNROLL(3)
        for (int line = 0; line < 3; ++line)
          sum = hn::MulAdd(hn::LoadU(kFloats, lines[line] + column * depth), taps[3 * line + place], sum);
        return sum;
      };
      for (int i = 0, centre = 0; i < results; ++i, centre += stride) {
        Floats sum = side(centre, 1, bias);
        if (centre > 0) sum = side(centre - 1, 0, sum);
        if (centre + 1 < columns) sum = side(centre + 1, 2, sum);
        hn::StoreU(sum, kFloats, result + i * depth);
      }
    }
    activate(step.activation, output.at(row, 0), results * depth);
  }
}

void blend(const Step& step, std::span<const Map> inputs, const Map& output) {
  const float *values = inputs[0].values, *gains = inputs[1].values, *added = inputs[2].values;
  const std::size_t depth = output.depth, line = output.columns * depth;
  float* const result = output.values;
  for (std::size_t start = 0; start < output.size(); start += line) {
    for (std::size_t channel = 0; channel < depth; channel += kLanes) {
      const Floats gain = gains ? hn::LoadU(kFloats, gains + channel) : hn::Set(kFloats, 1);
      for (std::size_t i = start + channel; i < start + line; i += depth) {
        const Floats rest = added ? hn::LoadU(kFloats, added + i) : hn::Zero(kFloats);
        hn::StoreU(hn::MulAdd(hn::LoadU(kFloats, values + i), gain, rest), kFloats, result + i);
      }
    }
    activate(step.activation, result + start, line);
  }
}

// Of the pixels from the first row and column up to, but not including, the last.
template <bool kLargest>
HWY_INLINE void pool_window(const Map& input, int top, int bottom, int left, int right, float* HWY_RESTRICT result) {
  const Floats share = hn::Set(kFloats, kLargest ? 1 : 1.0F / ((bottom - top) * (right - left)));
  for (int channel = 0; channel < input.depth; channel += kPanel) {
    Floats totals[kVectors];
    HWY_UNROLL(4)
    for (Floats& total : totals) total = hn::Set(kFloats, kLargest ? hwy::LowestValue<float>() : 0);
    for (int row = top; row < bottom; ++row) {
      for (const float* pixel = input.at(row, left); pixel != input.at(row, right); pixel += input.depth) {
        HWY_UNROLL(4)
        for (int part = 0; part < kVectors; ++part) {
          const Floats value = hn::LoadU(kFloats, pixel + channel + part * kLanes);
          totals[part] = kLargest ? hn::Max(totals[part], value) : hn::Add(totals[part], value);
        }
      }
    }
    HWY_UNROLL(4)
    for (int part = 0; part < kVectors; ++part)
      hn::StoreU(hn::Mul(totals[part], share), kFloats, result + channel + part * kLanes);
  }
}

void pool(const Step& step, const Map& input, const Map& output) {
  if (step.kind == Step::Kind::mean) return pool_window<false>(input, 0, input.rows, 0, input.columns, output.values);
  const auto [side, stride, padding] = step.window;
  for (int row = 0; row < output.rows; ++row) {
    const int top = std::max(row * stride - padding, 0), bottom = std::min(row * stride - padding + side, input.rows);
    for (int column = 0; column < output.columns; ++column) {
      const int start = column * stride - padding, left = std::max(start, 0),
                right = std::min(start + side, input.columns);
      if (step.kind == Step::Kind::max_pool) {
        pool_window<true>(input, top, bottom, left, right, output.at(row, column));
      } else {
        pool_window<false>(input, top, bottom, left, right, output.at(row, column));
      }
    }
  }
}

}  // namespace
}  // namespace egotrack::lean::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack::lean {

HWY_EXPORT(convolve);
HWY_EXPORT(convolve_depthwise);
HWY_EXPORT(blend);
HWY_EXPORT(pool);

void convolve(const Step& step, const Map& input, const Map& output) {
  HWY_DYNAMIC_DISPATCH(convolve)(step, input, output);
}

void convolve_depthwise(const Step& step, const Map& input, const Map& output) {
  HWY_DYNAMIC_DISPATCH(convolve_depthwise)(step, input, output);
}

void blend(const Step& step, std::span<const Map> inputs, const Map& output) {
  HWY_DYNAMIC_DISPATCH(blend)(step, inputs, output);
}

void pool(const Step& step, const Map& input, const Map& output) { HWY_DYNAMIC_DISPATCH(pool)(step, input, output); }

}  // namespace egotrack::lean
#endif
