#include "egotrack/models/lean_plan.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "egotrack/models/lean_source.h"

namespace egotrack::lean {
namespace {

using Node = onnx::NodeProto;
using Kind = Step::Kind;

// The order of a tensor's axes in the graph, after the batch. In a Map, channels are last whatever this says.
// `flat` is channel, row and column as one axis.
enum class Axes { channel_row_column, row_column_channel, channel_pixel, pixel_channel, channel, flat };

struct Value {
  int step = 0;
  Axes axes = Axes::channel_row_column;
  bool shared = false;  // Others read it too, so nothing more can be folded into its step.
};

Window window_of(const Node& node) {
  const Integers sides = integers(node, "kernel_shape", {0, 0}), strides = integers(node, "strides", {1, 1});
  const Integers pads = integers(node, "pads", Integers(4, 0));
  require(sides.size() == 2 && strides.size() == 2 && pads.size() == 4);
  const Window window(sides[0], strides[0], pads[0]);
  require(sides == Integers(2, window.side) && strides == Integers(2, window.stride) &&
          pads == Integers(4, window.padding) && window.stride > 0 && window.padding >= 0 &&
          window.padding < window.side && integers(node, "dilations", {1, 1}) == Integers{1, 1} &&
          integers(node, "ceil_mode", {0}) == Integers{0} && text(node, "auto_pad", "NOTSET") == "NOTSET");
  return window;
}

// Works back from the outputs, so that what they do not need is left out.
class Planner {
 public:
  explicit Planner(onnx::GraphProto& graph) : source_(graph) {
    for (const onnx::ValueInfoProto& output : graph.output()) ++readers_[output.name()];
    for (const Node& node : graph.node())
      for (const std::string& input : node.input()) ++readers_[input];
    require(graph.input_size() == 1);
    values_[graph.input(0).name()] = {.shared = readers_[graph.input(0).name()] > 1};
    add({.channels = 3, .weights = {{1}}, .biases = {0}});
    for (const onnx::ValueInfoProto& output : graph.output()) {
      const Value made = value(output.name());
      require(made.axes == Axes::pixel_channel || made.axes == Axes::channel);
      plan.outputs.push_back({made.step, 0, step(made).channels, made.axes == Axes::pixel_channel});
    }
  }

  Plan plan;

 private:
  Value value(const std::string& name) {
    if (values_.contains(name)) return values_[name];
    require(source_.maker(name) && started_.insert(name).second);
    Value made = translate(*source_.maker(name));
    made.shared |= readers_[name] > 1;
    return values_[name] = made;
  }

  Value input(const Node& node, int index = 0) {
    require(index < node.input_size());
    return value(node.input(index));
  }

  Step& step(Value value) { return plan.steps[value.step]; }

  Value add(Step step, Axes axes = Axes::channel_row_column) {
    require(step.kind == Kind::convolution || std::ranges::count(step.inputs, 0) == 0);  // The input has no padding.
    plan.steps.push_back(std::move(step));
    return {static_cast<int>(plan.steps.size()) - 1, axes};
  }

  Value add_after(Value from, Kind kind, Window window = {}) {
    require(from.axes == Axes::channel_row_column);
    return add({kind, {from.step}, step(from).channels, window});
  }

  bool is_open(Value value, std::initializer_list<Kind> kinds) {
    return !value.shared && step(value).activation == Activation::none && std::ranges::count(kinds, step(value).kind);
  }

  Value activated(Value value, Activation activation) {
    if (!is_open(value, {Kind::convolution, Kind::depthwise, Kind::blend}))
      value = add({Kind::blend, {value.step, Step::kAbsent, Step::kAbsent}, step(value).channels}, value.axes);
    step(value).activation = activation;
    return value;
  }

  Value convolution(const Node& node, Value from, Window window, Weights weights, bool depthwise = false) {
    const int inputs = step(from).channels, each = (depthwise ? 1 : inputs) * window.side * window.side;
    const int outputs = weights.size() / each;
    const std::vector<float> biases = node.input_size() > 2 ? source_.floats(node, 2) : std::vector<float>(outputs);
    require(outputs > 0 && outputs * each == weights.size() && each % weights.block() == 0 && biases.size() == outputs);
    require(!depthwise || (outputs == inputs && window.side == 3 && window.padding == 1 && window.stride <= 2));
    return add({depthwise ? Kind::depthwise : Kind::convolution,
                {from.step},
                outputs,
                window,
                Activation::none,
                std::move(weights),
                biases},
               from.axes);
  }

  // The map may have any number of pixels. Its weights must be bytes, as there are many.
  Value dense(const Node& node, Value from) {
    Weights weights = source_.take_weights(node, 1);
    const std::vector<float> biases = source_.floats(node, 2);
    require(weights.block() == kBlock && weights.floats.size() % biases.size() == 0);
    const int outputs = biases.size();
    return add({Kind::dense, {from.step}, outputs, {}, Activation::none, std::move(weights), biases}, Axes::channel);
  }

  // The first of every second row (axis 2) or column (axis 3).
  int first_of_every_second(const Node* slice, int64_t axis) {
    require(slice && source_.whole_numbers(*slice, 3) == Integers{axis} &&
            source_.whole_numbers(*slice, 4) == Integers{2});
    const Integers start = source_.whole_numbers(*slice, 1), end = source_.whole_numbers(*slice, 2);
    require((start == Integers{0} || start == Integers{1}) && end.size() == 1 && end[0] >= INT32_MAX);
    return start[0];
  }

  // YOLOX first stacks the four pixels of each square. That and the convolution after it are one of twice the size.
  Value convolution_of_squares(const Node& node, const Node& stack) {
    const Window window = window_of(node);
    const std::vector<float> stacked = source_.floats(node, 1);
    const int side = window.side, area = side * side;
    require(stack.input_size() == 4 && integers(stack, "axis", {}) == Integers{1} && stacked.size() % (12 * area) == 0);
    std::vector<float> weights(stacked.size());
    for (int corner = 0; corner < 4; ++corner) {
      const int across = first_of_every_second(source_.maker(stack, corner, "Slice"), 3);
      const Node* rows = source_.maker(*source_.maker(stack, corner, "Slice"), 0, "Slice");
      const int down = first_of_every_second(rows, 2);
      require(input(*rows).step == 0);
      for (std::size_t plane = 0; plane < weights.size() / (4 * area); ++plane) {
        for (int i = 0; i < area; ++i) {
          weights[4 * area * plane + (i / side * 2 + down) * 2 * side + i % side * 2 + across] +=
              stacked[(plane / 3 * 12 + corner * 3 + plane % 3) * area + i];
        }
      }
    }
    return convolution(node, {}, {2 * side, 2 * window.stride, 2 * window.padding}, {weights});
  }

  // A step that changes nothing, to fold something into.
  Value copied(Value from) {
    const Value copy = add_after(from, Kind::depthwise, {.side = 3, .padding = 1});
    Step& layer = step(copy);
    layer.biases.resize(layer.channels);
    for (int i = 0; i < 9 * layer.channels; ++i) layer.weights.floats.push_back(i % 9 == 4);
    return copy;
  }

  Value normalised(const Node& node) {
    Value from = input(node);
    require(from.axes == Axes::channel || from.axes == Axes::channel_row_column);
    if (!is_open(from, {Kind::convolution, Kind::depthwise, Kind::dense})) from = copied(from);
    Step& layer = step(from);
    const auto gammas = source_.floats(node, 1), betas = source_.floats(node, 2);
    const auto means = source_.floats(node, 3), variances = source_.floats(node, 4);
    for (const auto& values : {gammas, betas, means, variances}) require(values.size() == layer.channels);
    const std::size_t each = layer.weights.floats.size() / layer.channels;
    for (int i = 0; i < layer.channels; ++i) {
      const float gain = gammas[i] / std::sqrt(variances[i] + real(node, "epsilon", 1e-5F));
      for (float& weight : std::span(layer.weights.floats).subspan(i * each, each)) weight *= gain;
      layer.biases[i] = gain * (layer.biases[i] - means[i]) + betas[i];
    }
    return from;
  }

  Value with_slopes(Value from, std::vector<float> slopes) {
    require(from.axes == Axes::channel_row_column && slopes.size() == step(from).channels);
    const Value rectified = activated(from, Activation::prelu);
    step(rectified).slopes = std::move(slopes);
    return rectified;
  }

  // A subtraction of one number from the picture, or a multiplication by one.
  Value rescaled_picture(const Node& node) {
    const Value picture = input(node);
    const std::vector<float> number = source_.floats(node, 1);
    require(picture.step == 0 && !picture.shared && number.size() == 1);
    float &gain = step(picture).weights.floats[0], &bias = step(picture).biases[0];
    if (node.op_type() == "Sub") bias -= number[0];
    if (node.op_type() == "Mul") gain *= number[0], bias *= number[0];
    return picture;
  }

  Value product(const Node& node) {
    const Node* sigmoid = source_.maker(node, 1, "Sigmoid");
    if (sigmoid && sigmoid->input_size() == 1 && sigmoid->input(0) == node.input(0)) {
      if (readers_[node.input(1)] == 1) --readers_[node.input(0)];
      return activated(input(node), Activation::silu);
    }
    if (input(node).step == 0) return rescaled_picture(node);
    const Value map = input(node), gains = input(node, 1);
    require(is_one_pixel(gains.step) && map.axes == gains.axes && step(map).channels == step(gains).channels);
    return add({Kind::blend, {map.step, gains.step, Step::kAbsent}, step(map).channels}, map.axes);
  }

  bool is_one_pixel(int index) {
    const Step& one = plan.steps[index];
    return one.kind == Kind::mean || one.kind == Kind::dense ||
           (one.kind == Kind::convolution && one.window == Window{} && is_one_pixel(one.inputs[0]));
  }

  Value sum(const Node& node) {
    const Value a = input(node), b = input(node, 1);
    require(a.axes == b.axes && step(a).channels == step(b).channels && is_one_pixel(a.step) == is_one_pixel(b.step));
    if (a.step == 0 || a.step > b.step || !is_open(b, {Kind::blend}) || step(b).inputs[2] != Step::kAbsent)
      return add({Kind::blend, {a.step, Step::kAbsent, b.step}, step(a).channels}, a.axes);
    step(b).inputs[2] = a.step;
    return b;
  }

  Value joined(const Node& node) {
    const Value first = input(node);
    const bool pixels = first.axes == Axes::channel_pixel;
    require((pixels || first.axes == Axes::channel_row_column) &&
            integers(node, "axis", {}) == Integers{pixels ? 2 : 1});
    Step join{pixels ? Kind::join_pixels : Kind::join_channels};
    for (int i = 0; i < node.input_size(); ++i) {
      const Value part = input(node, i);
      require(part.axes == first.axes && (!pixels || step(part).channels == step(first).channels));
      join.inputs.push_back(part.step);
      join.channels = (pixels ? 0 : join.channels) + step(part).channels;
    }
    return add(join, first.axes);
  }

  Value with_axes(const Node& node, Axes from, Axes to) {
    const Value same = input(node);
    require(same.axes == from);
    return {same.step, to, same.shared};
  }

  Value translate(const Node& node) {
    const std::string& type = node.op_type();
    if (type == "Mul") return product(node);
    if (const Node* stack = source_.maker(node, 0, "Concat");
        type == "Conv" && stack && source_.maker(*stack, 0, "Slice"))
      return convolution_of_squares(node, *stack);
    const Value from = input(node);
    const int64_t channels = step(from).channels;
    if (type == "Conv" && from.axes == Axes::channel_row_column) {
      const Integers groups = integers(node, "group", {1});
      const bool depthwise = groups == Integers{channels} && window_of(node).side > 1;
      require(depthwise || groups == Integers{1});
      return convolution(node, from, window_of(node), source_.take_weights(node, 1), depthwise);
    }
    if (type == "Gemm" && integers(node, "transA", {0}) == Integers{0} &&
        integers(node, "transB", {0}) == Integers{1} && real(node, "alpha", 1) == 1 && real(node, "beta", 1) == 1) {
      require(from.axes == Axes::channel || from.axes == Axes::flat);
      return from.axes == Axes::flat ? dense(node, from) : convolution(node, from, {}, source_.take_weights(node, 1));
    }
    if (type == "Sub") return rescaled_picture(node);
    if (type == "BatchNormalization") return normalised(node);
    if (type == "Relu") return activated(from, Activation::relu);
    if (type == "PRelu") return with_slopes(from, source_.floats(node, 1));
    if (type == "Sigmoid") return activated(from, Activation::sigmoid);
    if (type == "Add") return sum(node);
    if (type == "Concat") return joined(node);
    if (type == "MaxPool") return add_after(from, Kind::max_pool, window_of(node));
    if (type == "AveragePool" && window_of(node).padding == 0) return add_after(from, Kind::mean_pool, window_of(node));
    if (type == "GlobalAveragePool") return add_after(from, Kind::mean);
    if (type == "Resize" && text(node, "mode", "nearest") == "nearest" && text(node, "nearest_mode", "") == "floor" &&
        text(node, "coordinate_transformation_mode", "") == "asymmetric" &&
        source_.floats(node, 2) == std::vector<float>{1, 1, 2, 2})
      return add_after(from, Kind::doubling);
    if (type == "Pad" && source_.whole_numbers(node, 1) == Integers(8, 0)) return from;
    if (type == "Dropout" && node.input_size() <= 2) return from;
    if (type == "Flatten" && integers(node, "axis", {1}) == Integers{1})
      return with_axes(node, Axes::channel_row_column, is_one_pixel(from.step) ? Axes::channel : Axes::flat);
    if (type == "Transpose" && integers(node, "perm", {}) == Integers{0, 2, 3, 1})
      return with_axes(node, Axes::channel_row_column, Axes::row_column_channel);
    if (type == "Reshape" && source_.whole_numbers(node, 1) == Integers{1, -1, channels})
      return with_axes(node, Axes::row_column_channel, Axes::pixel_channel);
    if (type == "Reshape" && source_.whole_numbers(node, 1) == Integers{1, channels, -1})
      return with_axes(node, Axes::channel_row_column, Axes::channel_pixel);
    require(type == "Transpose" && integers(node, "perm", {}) == Integers{0, 2, 1});
    return with_axes(node, Axes::channel_pixel, Axes::pixel_channel);
  }

  Source source_;
  std::map<std::string, int> readers_;
  std::set<std::string> started_;  // A damaged graph may run in a circle.
  std::map<std::string, Value> values_;
};

}  // namespace

std::optional<Plan> plan_of(onnx::GraphProto graph) {
  try {
    return std::move(Planner(graph).plan);
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace egotrack::lean
