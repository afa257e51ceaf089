// The steps that work in floats.

#include "egotrack/models/lean_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/models/lean_kernels.cpp"
#include <hwy/foreach_target.h>

#include "egotrack/models/lean_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace egotrack::lean::HWY_NAMESPACE {
namespace {

// The three rows of input that a row of a depthwise step's output sees.
struct Lines {
  const float *above, *level, *below;
  int columns;
  std::ptrdiff_t depth;
};

// One vector of channels, for some columns of output. Each column of input is read once, and added to the sums of all
// the outputs that see it.
HWY_INLINE void slide(const Step& step, Lines lines, int channel, int begin, int end, const auto& rectified,
                      float* HWY_RESTRICT output) {
  struct Column {
    Floats above, level, below;
  };
  const auto column = [&](int index) HWY_ATTR {
    if (HWY_UNLIKELY(index < 0 || index >= lines.columns))
      return Column{hn::Zero(kFloats), hn::Zero(kFloats), hn::Zero(kFloats)};
    const std::ptrdiff_t at = index * lines.depth + channel;
    return Column{hn::LoadU(kFloats, lines.above + at), hn::LoadU(kFloats, lines.level + at),
                  hn::LoadU(kFloats, lines.below + at)};
  };
  const auto taps = [&](int place) HWY_ATTR {
    const float* top = &step.taps[place * lines.depth + channel];
    return Column{hn::LoadU(kFloats, top), hn::LoadU(kFloats, top + 3 * lines.depth),
                  hn::LoadU(kFloats, top + 6 * lines.depth)};
  };
  const auto add = [](const Column& a, const Column& b, Floats sum) HWY_ATTR {
    return hn::MulAdd(a.below, b.below, hn::MulAdd(a.level, b.level, hn::MulAdd(a.above, b.above, sum)));
  };
  const auto store = [&](int index, Floats sum) HWY_ATTR {
    hn::StoreU(rectified(sum, channel), kFloats, output + index * lines.depth + channel);
  };
  const Column left = taps(0), middle = taps(1), right = taps(2);
  const Floats bias = hn::LoadU(kFloats, &step.biases[channel]);

  Floats begun = add(column(begin * step.window.stride - 1), left, bias);
  if (step.window.stride == 2) {
    for (int i = begin; i < end; ++i) {
      const Column next = column(2 * i + 1);
      store(i, add(next, right, add(column(2 * i), middle, begun)));
      begun = add(next, left, bias);
    }
    return;
  }
  Floats nearly_done = add(column(begin), middle, begun);
  begun = add(column(begin), left, bias);
  for (int i = begin; i < end; ++i) {
    const Column next = column(i + 1);
    store(i, add(next, right, nearly_done));
    nearly_done = add(next, middle, begun);
    begun = add(next, left, bias);
  }
}

void convolve_depthwise(const Step& step, const Map& input, const Map& band, int first) {
  thread_local std::vector<float> zeros;
  zeros.resize(std::max(zeros.size(), input.row_size()));
  const auto line = [&](int row) { return row >= 0 && row < input.rows ? input.row(row) : zeros.data(); };
  const int stretch = std::max(1024 / band.depth, 16);  // Of columns, to stay in the nearest cache for all channels.
  for (int row = 0; row < band.rows; ++row) {
    const int centre = (first + row) * step.window.stride;
    const Lines lines{line(centre - 1), line(centre), line(centre + 1), input.columns, input.depth};
    float* const output = band.row(row);
    with_rectifier(step, [&](const auto& rectified) HWY_ATTR {
      for (int begin = 0; begin < band.columns; begin += stretch)
        for (int channel = 0; channel < band.depth; channel += kLanes)
          slide(step, lines, channel, begin, std::min(begin + stretch, band.columns), rectified, output);
    });
    activate_smoothly(step.activation, output, band.row_size());
  }
}

void blend(const Step& step, std::span<const Map> inputs, const Map& band, int first) {
  const std::size_t depth = band.depth, size = band.row_size();
  for (int row = 0; row < band.rows; ++row) {
    const float *values = inputs[0].row(first + row), *gains = inputs[1].values;
    const float* const added = inputs[2].values ? inputs[2].row(first + row) : nullptr;
    float* const output = band.row(row);
    with_rectifier(step, [=](const auto& rectified) HWY_ATTR {
      for (std::size_t pixel = 0; pixel < size; pixel += depth) {
        for (std::size_t channel = 0; channel < depth; channel += kLanes) {
          Floats value = hn::LoadU(kFloats, values + pixel + channel);
          if (gains) value = hn::Mul(value, hn::LoadU(kFloats, gains + channel));
          if (added) value = hn::Add(value, hn::LoadU(kFloats, added + pixel + channel));
          hn::StoreU(rectified(value, channel), kFloats, output + pixel + channel);
        }
      }
    });
    activate_smoothly(step.activation, output, size);
  }
}

// Of these rows' pixels from the left column up to, but not including, the right one.
template <bool kLargest>
HWY_INLINE void pool_window(std::span<const float* const> lines, int left, int right, std::ptrdiff_t depth,
                            float* HWY_RESTRICT result) {
  const Floats share = hn::Set(kFloats, kLargest ? 1 : 1.0F / (std::ssize(lines) * (right - left)));
  for (int channel = 0; channel < depth; channel += kPanel) {
    Floats totals[kVectors];
    HWY_UNROLL(4)
    for (Floats& total : totals) total = hn::Set(kFloats, kLargest ? hwy::LowestValue<float>() : 0);
    for (const float* line : lines) {
      for (const float* pixel = line + left * depth; pixel != line + right * depth; pixel += depth) {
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

void pool(const Step& step, const Map& input, const Map& band, int first) {
  const bool of_all = step.kind == Step::Kind::mean, largest = step.kind == Step::Kind::max_pool;
  const auto [side, stride, padding] = of_all ? Window{std::max(input.rows, input.columns)} : step.window;
  std::vector<const float*> lines;
  for (int row = 0; row < band.rows; ++row) {
    const int top = (first + row) * stride - padding;
    lines.clear();
    for (int i = std::max(top, 0); i < std::min(top + side, input.rows); ++i) lines.push_back(input.row(i));
    float* result = band.row(row);
    for (int column = 0; column < band.columns; ++column, result += band.depth) {
      const int start = column * stride - padding, left = std::max(start, 0);
      const int right = std::min(start + side, input.columns);
      if (largest) pool_window<true>(lines, left, right, input.depth, result);
      if (!largest) pool_window<false>(lines, left, right, input.depth, result);
    }
  }
}

}  // namespace
}  // namespace egotrack::lean::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack::lean {

void pack_depthwise(Step& step) {
  const int depth = padded(step.channels);
  std::vector<float> by_channel(9 * step.channels);
  step.weights.read(0, by_channel);
  step.taps.resize(9 * depth);
  for (int i = 0; i < 9 * step.channels; ++i) step.taps[i % 9 * depth + i / 9] = by_channel[i];
}

HWY_EXPORT(convolve_depthwise);
HWY_EXPORT(blend);
HWY_EXPORT(pool);

void convolve_depthwise(const Step& step, const Map& input, const Map& band, int first) {
  HWY_DYNAMIC_DISPATCH(convolve_depthwise)(step, input, band, first);
}

void blend(const Step& step, std::span<const Map> inputs, const Map& band, int first) {
  HWY_DYNAMIC_DISPATCH(blend)(step, inputs, band, first);
}

void pool(const Step& step, const Map& input, const Map& band, int first) {
  HWY_DYNAMIC_DISPATCH(pool)(step, input, band, first);
}

}  // namespace egotrack::lean
#endif
