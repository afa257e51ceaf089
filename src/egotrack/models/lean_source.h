#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/models/lean_step.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack::lean {

// Thrown by a graph that a LeanNetwork cannot run.
struct Unsupported {};

inline void require(bool condition) {
  if (!condition) throw Unsupported{};
}

// The graph that a plan is made from: where each node's inputs come from, and the values of those that are constant.
class Source {
 public:
  using Node = onnx::NodeProto;

  explicit Source(onnx::GraphProto& graph);

  // Null if there is none, or if it is of another type.
  const Node* maker(const std::string& name) const;
  const Node* maker(const Node& node, int input, std::string_view type) const;

  Integers whole_numbers(const Node& node, int input) const;
  std::vector<float> floats(const Node& node, int input);

  // Bytes are moved out of the graph, as a copy would take longer than all else that is done with them.
  Weights take_weights(const Node& node, int input);

 private:
  onnx::TensorProto& constant(const Node& node, int input, onnx::TensorProto::DataType type) const;

  std::map<std::string, onnx::TensorProto*> constants_;
  std::map<std::string, const Node*> makers_;
};

}  // namespace egotrack::lean
