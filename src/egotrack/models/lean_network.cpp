#include "egotrack/models/lean_network.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>

namespace egotrack {
namespace lean {
namespace {

using Kind = Step::Kind;

Map shape_of(const Step& step, std::span<const Map> inputs) {
  int rows = step.window.steps_in(inputs[0].rows), columns = step.window.steps_in(inputs[0].columns);
  if (step.kind == Kind::mean || step.kind == Kind::dense) rows = columns = 1;
  if (step.kind == Kind::doubling) rows *= 2, columns *= 2;
  if (step.kind == Kind::join_pixels) {
    rows = 1, columns = 0;
    for (const Map& part : inputs) columns += part.pixels();
  }
  CV_Assert(std::min(inputs[0].rows, inputs[0].columns) + 2 * step.window.padding >= step.window.side);
  for (const Map& other : inputs.subspan(step.kind == Kind::blend ? 2 : 1))
    CV_Assert(other.rows == 0 || step.kind == Kind::join_pixels || (other.rows == rows && other.columns == columns));
  return {nullptr, rows, columns, step.channels, padded(step.channels)};
}

// How many rows are made at a time. Small maps have many weights, which are better read only once.
int band_of(const Map& map) {
  constexpr int kMostPixelsAtOnce = 400, kFewestPixelsInBand = 96;
  return map.pixels() <= kMostPixelsAtOnce ? map.rows : (kFewestPixelsInBand - 1) / map.columns + 1;
}

// The rows of an input that these rows of output are made from, padding included.
Rows rows_read(const Step& step, const Map& input, Rows output) {
  if (step.kind == Kind::mean || step.kind == Kind::dense || step.kind == Kind::join_pixels) return {0, input.rows};
  if (step.kind == Kind::doubling) return {output.begin / 2, output.end / 2 + 1};
  return step.window.over(output);
}

// How many of an input's rows must be there at once for its only reader. It is a whole number of bands.
int rows_kept(const Step& reader, const Map& input, const Map& output) {
  const int band = band_of(input), read = rows_read(reader, input, {0, band_of(output)}).size();
  const bool in_step = reader.window == Window{} && input.rows == output.rows && input.columns == output.columns;
  return std::min(in_step ? band : (read + 2 * band - 1) / band * band, input.rows);
}

void double_size(const Map& input, const Map& band, int first) {
  float* next = band.values;
  for (int row = first; row < first + band.rows; ++row) {
    const float* const line = input.row(row / 2);
    for (int column = 0; column < band.columns; ++column)
      next = std::copy_n(line + column / 2 * input.depth, input.depth, next);
  }
}

void join_channels(std::span<const Map> inputs, const Map& band, int first) {
  float* next = band.values;
  for (const Map& input : inputs) {
    const float* const part = input.row(first);
    const bool is_last = &input == &inputs.back();
    for (int pixel = 0; pixel < band.pixels(); ++pixel) {
      float* const end = std::copy_n(part + pixel * input.depth, input.channels, next + pixel * band.depth);
      if (is_last) std::fill_n(end, band.depth - band.channels, 0);
    }
    next += input.channels;
  }
}

void join_pixels(std::span<const Map> inputs, const Map& output) {
  float* next = output.values;
  for (const Map& part : inputs) next = std::copy_n(part.values, part.size(), next);
}

// Buffers are kept from run to run, since fresh pages would take as long as the arithmetic.
class Buffers {
 public:
  // The smallest that will do. OpenCV aligns it for any vector.
  cv::Mat1f take(std::size_t size) {
    if (const auto fitting = idle_.lower_bound(size); fitting != idle_.end()) return idle_.extract(fitting).mapped();
    if (!idle_.empty()) idle_.erase(std::prev(idle_.end()));  // So that growing pictures leave no trail of buffers.
    return cv::Mat1f(1, static_cast<int>(size));
  }

  // Of those of its size, it is taken first, as it may still be in the cache.
  void give_back(cv::Mat1f& buffer) {
    const std::size_t size = buffer.total();
    if (size > 0) idle_.emplace_hint(idle_.lower_bound(size), size, std::move(buffer));
  }

 private:
  std::multimap<std::size_t, cv::Mat1f> idle_;
};

thread_local Buffers buffers;

// One picture's way through a network.
class Pass {
 public:
  Pass(const Plan& plan, const cv::Mat& picture) : steps_(plan.steps), picture_(picture), work_(steps_.size()) {
    for (const Output& output : plan.outputs) ++work_[output.step].readers;
    for (const Step& step : steps_) step.each_input([&](int input) { ++work_[input].readers; });
    for (auto work = work_.begin(); const Step& step : steps_) {
      Map& made = work++->map;
      made =
          step.kind == Kind::input ? Map{nullptr, picture.rows, picture.cols, 3, 3} : shape_of(step, inputs_of(step));
      step.each_input([&](int input) {
        if (work_[input].readers == 1) work_[input].map.kept = rows_kept(step, work_[input].map, made);
      });
    }
  }

  ~Pass() {
    for (Work& work : work_) buffers.give_back(work.buffer);
  }

  cv::Mat result_of(const Output& output) {
    const Map& map = work_[output.step].map;
    make(output.step, map.rows);
    cv::Mat1f values(map.pixels(), output.channels);
    for (int pixel = 0; pixel < values.rows; ++pixel) {
      const float* const found = map.values + pixel * map.depth + output.first_channel;
      for (int i = 0; i < output.channels; ++i)
        values(pixel, i) = output.needs_sigmoid ? 1 / (1 + std::exp(-found[i])) : found[i];
    }
    return output.by_pixel ? values.reshape(1, {1, values.rows, values.cols}) : cv::Mat(values);
  }

 private:
  struct Work {
    Map map;
    cv::Mat1f buffer;
    int rows_made = 0;
    int readers = 0;  // That have not finished.
  };

  std::span<const Map> inputs_of(const Step& step) {
    inputs_.clear();
    for (const int input : step.inputs) inputs_.push_back(input == Step::kAbsent ? Map{} : work_[input].map);
    return inputs_;
  }

  // Goes on with a step until its map has this many rows.
  void make(int index, int rows) {
    const Step& step = steps_[index];
    auto& [map, buffer, rows_made, readers] = work_[index];
    while (rows_made < std::min(rows, map.rows)) {
      const Rows band = Rows{rows_made, rows_made + band_of(map)}.within(map.rows);
      step.each_input([&](int input) { make(input, rows_read(step, work_[input].map, band).end); });
      if (rows_made == 0) map.values = (buffer = buffers.take(map.size()))[0];
      fill(step, inputs_of(step), map.part(band), band.begin);
      rows_made = band.end;
      if (rows_made < map.rows) continue;
      step.each_input([&](int input) {
        if (--work_[input].readers == 0) buffers.give_back(work_[input].buffer);
      });
    }
  }

  void fill(const Step& step, std::span<const Map> inputs, const Map& band, int first) const {
    switch (step.kind) {
      case Kind::input:
        return picture_.rowRange(first, first + band.rows)
            .convertTo(cv::Mat(band.rows, band.columns, CV_32FC3, band.values), CV_32F, step.weights.floats[0],
                       step.biases[0]);
      case Kind::convolution:
        return convolve(step, inputs[0], band, first);
      case Kind::depthwise:
        return convolve_depthwise(step, inputs[0], band, first);
      case Kind::dense:
        return weigh_all(step, inputs[0], band);
      case Kind::blend:
        return blend(step, inputs, band, first);
      case Kind::doubling:
        return double_size(inputs[0], band, first);
      case Kind::join_channels:
        return join_channels(inputs, band, first);
      case Kind::join_pixels:
        return join_pixels(inputs, band);
      default:
        return pool(step, inputs[0], band, first);
    }
  }

  const std::vector<Step>& steps_;
  const cv::Mat& picture_;
  std::vector<Work> work_;  // By step.
  std::vector<Map> inputs_;
};

}  // namespace
}  // namespace lean

LeanNetwork::LeanNetwork(lean::Plan plan, bool bytes_allowed) : plan_(std::move(plan)) {
  using lean::padded, lean::Step;
  merge_heads(plan_);
  for (Step& step : plan_.steps) {
    step.biases.resize(padded(step.channels));
    step.slopes.resize(padded(step.channels));
    if (step.kind == Step::Kind::depthwise) pack_depthwise(step);
    if (step.kind != Step::Kind::convolution) continue;
    const int inputs = plan_.steps[step.inputs[0]].channels;
    pack_convolution(step, inputs, step.inputs[0] == 0 ? inputs : padded(inputs), bytes_allowed);
  }
}

std::vector<cv::Mat> LeanNetwork::run(const cv::Mat& picture) const {
  CV_Assert(picture.dims == 2 && picture.channels() == 3);
  lean::Pass pass(plan_, picture);
  std::vector<cv::Mat> outputs;
  outputs.reserve(plan_.outputs.size());
  for (const lean::Output& output : plan_.outputs) outputs.push_back(pass.result_of(output));
  return outputs;
}

}  // namespace egotrack
