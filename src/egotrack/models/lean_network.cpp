#include "egotrack/models/lean_network.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "egotrack/models/separable_block.h"

namespace egotrack {
namespace {

using namespace lean;
using Kind = Step::Kind;

void pack_depthwise(Step& step) {
  const int depth = padded(step.channels);
  std::vector<float> by_place(9 * depth);
  for (int i = 0; i < 9 * step.channels; ++i) by_place[i % 9 * depth + i / 9] = step.weights[i];
  step.weights = std::move(by_place);
}

void pack_convolution(Step& step, int inputs, int input_depth) {
  const int side = step.window.side, each = inputs * side * side;
  step.pairs = ((side - 1) * input_depth + inputs + 1) / 2;
  step.whole_weights.resize(padded(step.channels) * side * step.pairs * 2);
  step.weight_steps.resize(padded(step.channels));
  for (int output = 0; output < step.channels; ++output) {
    const auto weights = std::span(step.weights).subspan(output * each, each);
    const float unit = step.weight_steps[output] = weight_step(weights);
    for (int i = 0; i < each; ++i) {
      const int row = i / side % side, value = i % side * input_depth + i / (side * side);
      const int pair = (output / kPanel * side + row) * step.pairs + value / 2;
      step.whole_weights[(pair * kPanel + output % kPanel) * 2 + value % 2] = cvRound(weights[i] / unit);
    }
  }
  step.weights = std::vector<float>();
}

Map shape_of(const Step& step, std::span<const Map> inputs) {
  Map map{nullptr, step.window.steps_in(inputs[0].rows), step.window.steps_in(inputs[0].columns), step.channels,
          padded(step.channels)};
  if (step.kind == Kind::mean) map.rows = map.columns = 1;
  if (step.kind == Kind::doubling) map.rows *= 2, map.columns *= 2;
  if (step.kind == Kind::join_pixels) {
    map.rows = 1, map.columns = 0;
    for (const Map& part : inputs) map.columns += part.pixels();
  }
  CV_Assert(std::min(inputs[0].rows, inputs[0].columns) + 2 * step.window.padding >= step.window.side);
  for (const Map& other : inputs.subspan(step.kind == Kind::blend ? 2 : 1))
    CV_Assert(!other.values || step.kind == Kind::join_pixels ||
              (other.rows == map.rows && other.columns == map.columns));
  return map;
}

void double_size(const Map& input, const Map& output) {
  for (int row = 0; row < output.rows; ++row)
    for (int column = 0; column < output.columns; ++column)
      std::copy_n(input.at(row / 2, column / 2), input.depth, output.at(row, column));
}

void join_channels(std::span<const Map> inputs, const Map& output) {
  for (int pixel = 0; pixel < output.pixels(); ++pixel) {
    float* next = output.at(0, pixel);
    for (const Map& part : inputs) next = std::copy_n(part.at(0, pixel), part.channels, next);
    std::fill(next, output.at(0, pixel + 1), 0);
  }
}

void join_pixels(std::span<const Map> inputs, const Map& output) {
  float* next = output.values;
  for (const Map& part : inputs) next = std::copy_n(part.values, part.size(), next);
}

void run_step(const Step& step, std::span<const Map> inputs, const Map& output) {
  switch (step.kind) {
    case Kind::convolution:
      return convolve(step, inputs[0], output);
    case Kind::depthwise:
      return convolve_depthwise(step, inputs[0], output);
    case Kind::blend:
      return blend(step, inputs, output);
    case Kind::doubling:
      return double_size(inputs[0], output);
    case Kind::join_channels:
      return join_channels(inputs, output);
    case Kind::join_pixels:
      return join_pixels(inputs, output);
    default:
      return pool(step, inputs[0], output);
  }
}

}  // namespace

LeanNetwork::LeanNetwork(Plan plan) : plan_(std::move(plan)) {
  std::vector<Step>& steps = plan_.steps;
  std::vector<int> readers(steps.size());
  for (const Value& output : plan_.outputs) ++readers[output.step];
  for (Step& step : steps) {
    for (const int input : step.inputs)
      if (input != Step::kAbsent) ++readers[input];
    step.biases.resize(padded(step.channels));
    if (step.kind == Kind::depthwise) pack_depthwise(step);
    if (step.kind != Kind::convolution) continue;
    const int inputs = steps[step.inputs[0]].channels;
    pack_convolution(step, inputs, step.inputs[0] == 0 ? inputs : padded(inputs));
  }

  std::vector<int> idle;
  for (const Step& step : steps) {
    if (idle.empty()) idle.push_back(buffer_count_++);
    buffers_.push_back(idle.back());
    idle.pop_back();
    for (const int input : step.inputs)
      if (input != Step::kAbsent && --readers[input] == 0) idle.push_back(buffers_[input]);
  }
}

std::vector<cv::Mat> LeanNetwork::run(const cv::Mat& input) const {
  CV_Assert(input.type() == CV_32F && input.dims == 4 && input.size[0] == 1 && input.size[1] == 3);
  // Kept from run to run, since fresh pages would take as long as the arithmetic. OpenCV aligns them for any vector.
  thread_local std::vector<cv::Mat1f> memory;
  memory.resize(std::max<std::size_t>(memory.size(), buffer_count_));
  std::vector<Map> maps, inputs;
  const auto place = [&](Map map) -> const Map& {
    cv::Mat1f& buffer = memory[buffers_[maps.size()]];
    if (buffer.total() < map.size()) buffer.create(1, map.size());
    map.values = buffer[0];
    return maps.emplace_back(map);
  };

  const cv::Size size(input.size[3], input.size[2]);
  const auto plane = [&](int channel) {
    return input.reshape(1, {3 * size.height, size.width}).rowRange(channel * size.height, (channel + 1) * size.height);
  };
  cv::merge(std::array{plane(0), plane(1), plane(2)},
            cv::Mat(size, CV_32FC3, place({nullptr, size.height, size.width, 3, 3}).values));
  for (const Step& step : std::span(plan_.steps).subspan(1)) {
    inputs.clear();
    for (const int index : step.inputs) inputs.push_back(index == Step::kAbsent ? Map{} : maps[index]);
    run_step(step, inputs, place(shape_of(step, inputs)));
  }

  std::vector<cv::Mat> outputs;
  for (const Value& output : plan_.outputs) {
    const Map& map = maps[output.step];
    const cv::Mat values = cv::Mat(map.pixels(), map.channels, CV_32F, map.values, map.depth * sizeof(float)).clone();
    outputs.push_back(output.axes == Axes::channel ? values : values.reshape(1, {1, map.pixels(), map.channels}));
  }
  return outputs;
}

}  // namespace egotrack
