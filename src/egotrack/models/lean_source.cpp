#include "egotrack/models/lean_source.h"

#include <utility>

namespace egotrack::lean {
namespace {

template <typename Number>
std::vector<Number> numbers_in(const std::string& raw) {
  std::vector<Number> numbers(raw.size() / sizeof(Number));
  raw.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  return numbers;
}

std::vector<float> floats_in(const onnx::TensorProto& tensor) {
  if (tensor.has_raw_data()) return numbers_in<float>(tensor.raw_data());
  return {tensor.float_data().begin(), tensor.float_data().end()};
}

}  // namespace

void Weights::read(std::size_t first, std::span<float> values) const {
  if (bytes.empty()) {
    std::copy_n(&floats[first], values.size(), values.begin());
    return;
  }
  const std::size_t each = block();
  const auto* const signed_bytes = reinterpret_cast<const std::int8_t*>(&bytes[first]);
  for (std::size_t begin = 0, index = first / each; begin < values.size(); begin += each, ++index) {
    const auto zero = static_cast<std::int8_t>(zeros[index]);
    const float scale = floats[index];
    for (std::size_t i = begin; i < begin + each; ++i) values[i] = (signed_bytes[i] - zero) * scale;
  }
}

Source::Source(onnx::GraphProto& graph) {
  for (onnx::TensorProto& tensor : *graph.mutable_initializer()) constants_[tensor.name()] = &tensor;
  for (Node& node : *graph.mutable_node()) {
    if (node.output_size() != 1) continue;
    makers_[node.output(0)] = &node;
    if (node.op_type() == "Constant" && node.attribute_size() == 1)
      constants_[node.output(0)] = node.mutable_attribute(0)->mutable_t();
  }
}

const Source::Node* Source::maker(const std::string& name) const {
  const auto found = makers_.find(name);
  return found == makers_.end() ? nullptr : found->second;
}

const Source::Node* Source::maker(const Node& node, int input, std::string_view type) const {
  const Node* found = input < node.input_size() ? maker(node.input(input)) : nullptr;
  return found && found->op_type() == type ? found : nullptr;
}

onnx::TensorProto& Source::constant(const Node& node, int input, onnx::TensorProto::DataType type) const {
  const auto found = input < node.input_size() ? constants_.find(node.input(input)) : constants_.end();
  require(found != constants_.end() && found->second->data_type() == type);
  return *found->second;
}

Integers Source::whole_numbers(const Node& node, int input) const {
  const onnx::TensorProto& tensor = constant(node, input, onnx::TensorProto::INT64);
  if (tensor.has_raw_data()) return numbers_in<int64_t>(tensor.raw_data());
  return {tensor.int64_data().begin(), tensor.int64_data().end()};
}

std::vector<float> Source::floats(const Node& node, int input) {
  const Weights weights = take_weights(node, input);
  std::vector<float> values(weights.size());
  weights.read(0, values);
  return values;
}

Weights Source::take_weights(const Node& node, int input) {
  const Node* reshape = maker(node, input, "Reshape");
  const Node* unpacking = reshape ? maker(*reshape, 0, "DequantizeLinear") : maker(node, input, "DequantizeLinear");
  Weights weights{floats_in(constant(unpacking ? *unpacking : node, unpacking ? 1 : input, onnx::TensorProto::FLOAT))};
  require(!weights.floats.empty());
  if (!unpacking) return weights;

  onnx::TensorProto& bytes = constant(*unpacking, 0, onnx::TensorProto::INT8);
  weights.bytes = std::exchange(*bytes.mutable_raw_data(), {});
  weights.zeros = constant(*unpacking, 2, onnx::TensorProto::INT8).raw_data();
  require(weights.zeros.size() == weights.floats.size() &&
          weights.bytes.size() == weights.block() * weights.zeros.size());
  require(integers(*unpacking, "block_size", {}) == Integers(1, weights.block()) &&
          integers(*unpacking, "axis", {1}) == Integers{bytes.dims_size() - 1});
  return weights;
}

}  // namespace egotrack::lean
