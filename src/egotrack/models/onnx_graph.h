#pragma once

#include <onnx_format.pb.h>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "egotrack/models/network.h"

namespace egotrack {

using Integers = std::vector<int64_t>;

inline const onnx::AttributeProto* attribute(const onnx::NodeProto& node, std::string_view name) {
  const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
  return found == node.attribute().end() ? nullptr : &*found;
}

inline Integers integers(const onnx::NodeProto& node, std::string_view name, const Integers& otherwise) {
  const onnx::AttributeProto* found = attribute(node, name);
  if (!found) return otherwise;
  return found->has_i() ? Integers{found->i()} : Integers(found->ints().begin(), found->ints().end());
}

inline float real(const onnx::NodeProto& node, std::string_view name, float otherwise) {
  const onnx::AttributeProto* found = attribute(node, name);
  return found ? found->f() : otherwise;
}

inline std::string text(const onnx::NodeProto& node, std::string_view name, const std::string& otherwise) {
  const onnx::AttributeProto* found = attribute(node, name);
  return found ? found->s() : otherwise;
}

// Appends to an ONNX graph. Each call returns the name of the tensor that it made.
class GraphWriter {
 public:
  using Attributes = std::map<std::string, std::vector<int64_t>>;

  explicit GraphWriter(onnx::GraphProto& graph) : graph_(&graph) {}

  std::string floats(std::span<const float> values, const std::vector<int64_t>& shape) {
    return constant(values, shape, onnx::TensorProto::FLOAT);
  }

  std::string integers(const std::vector<int64_t>& values) {
    return constant<int64_t>(values, {std::ssize(values)}, onnx::TensorProto::INT64);
  }

  std::string node(const std::string& operation, const std::vector<std::string>& inputs,
                   const Attributes& attributes = {}) {
    onnx::NodeProto& node = *graph_->add_node();
    node.set_op_type(operation);
    node.mutable_input()->Add(inputs.begin(), inputs.end());
    node.add_output(new_name());
    for (const auto& [name, values] : attributes)
      attribute(name, onnx::AttributeProto::INTS).mutable_ints()->Add(values.begin(), values.end());
    return node.output(0);
  }

  onnx::NodeProto& last_node() { return *graph_->mutable_node()->rbegin(); }

  // Gives the last node an attribute, whose value is still to be set.
  onnx::AttributeProto& attribute(const std::string& name, onnx::AttributeProto::AttributeType type) {
    onnx::AttributeProto& added = *last_node().add_attribute();
    added.set_name(name);
    added.set_type(type);
    return added;
  }

 private:
  template <typename Value>
  std::string constant(std::span<const Value> values, const std::vector<int64_t>& shape, int type) {
    onnx::TensorProto& tensor = *graph_->add_initializer();
    tensor.set_name(new_name());
    tensor.set_data_type(type);
    tensor.mutable_dims()->Add(shape.begin(), shape.end());
    tensor.set_raw_data(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    return tensor.name();
  }

  std::string new_name() { return "egotrack_" + std::to_string(names_++); }

  onnx::GraphProto* graph_;
  int names_ = 0;
};

// A graph's input or output.
inline onnx::ValueInfoProto declared(const TensorSpec& spec) {
  onnx::ValueInfoProto tensor;
  tensor.set_name(spec.name);
  auto& type = *tensor.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  for (const int size : spec.shape) {
    auto& axis = *type.mutable_shape()->add_dim();
    if (size != TensorSpec::kAny) axis.set_dim_value(size);
  }
  return tensor;
}

}  // namespace egotrack
