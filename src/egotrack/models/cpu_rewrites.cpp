#include "egotrack/models/cpu_rewrites.h"

#include <algorithm>
#include <array>

namespace egotrack {
namespace {

using Node = onnx::NodeProto;
using Nodes = std::span<const Node>;

bool is_convolution(const Node& node, int64_t side, int64_t largest_stride) {
  const Integers strides = integers(node, "strides", {1, 1});
  return node.input_size() == 2 && integers(node, "kernel_shape", {}) == Integers(2, side) &&
         integers(node, "pads", Integers(4, 0)) == Integers(4, side / 2) &&
         integers(node, "dilations", {1, 1}) == Integers{1, 1} &&
         (strides == Integers{1, 1} || strides == Integers(2, largest_stride));
}

constexpr std::array kBlockOperations{"Conv", "BatchNormalization", "PRelu", "Conv", "BatchNormalization", "PRelu"};

bool starts_with_block(Nodes nodes) {
  if (nodes.size() < kBlockOperations.size()) return false;
  for (std::size_t i = 0; i < kBlockOperations.size(); ++i) {
    if (nodes[i].op_type() != kBlockOperations[i] || nodes[i].input().empty() || nodes[i].output_size() != 1)
      return false;
    if (i > 0 && nodes[i].input(0) != nodes[i - 1].output(0)) return false;
  }
  return is_convolution(nodes[0], 3, 2) && integers(nodes[0], "group", {1}) != Integers{1} &&
         is_convolution(nodes[3], 1, 1);
}

// The block has channels last. ONNX Runtime cancels the transpositions between one block and the next.
void add_block(GraphWriter& graph, Nodes block) {
  std::vector inputs{graph.node("Transpose", {block[0].input(0)}, {{"perm", {0, 2, 3, 1}}})};
  for (const Node& node : block) inputs.insert(inputs.end(), node.input().begin() + 1, node.input().end());
  const std::string result = graph.node("SeparableBlock", inputs, {{"strides", integers(block[0], "strides", {1, 1})}});
  graph.last_node().set_domain("egotrack");
  onnx::AttributeProto& epsilons = graph.attribute("epsilons", onnx::AttributeProto::FLOATS);
  for (const int i : {1, 4}) epsilons.add_floats(real(block[i], "epsilon", 1e-5F));
  graph.node("Transpose", {result}, {{"perm", {0, 3, 1, 2}}});
  graph.last_node().set_output(0, block.back().output(0));
}

onnx::TensorProto* stored(onnx::GraphProto& graph, const std::string& name) {
  const auto found = std::ranges::find(*graph.mutable_initializer(), name, &onnx::TensorProto::name);
  return found == graph.mutable_initializer()->end() ? nullptr : &*found;
}

bool holds_bytes(const onnx::TensorProto* tensor) {
  return tensor && tensor->data_type() == onnx::TensorProto::INT8 && tensor->has_raw_data() && tensor->dims_size() == 2;
}

void make_unsigned(onnx::TensorProto& tensor) {
  for (char& byte : *tensor.mutable_raw_data()) byte = static_cast<char>(byte ^ 0x80);
  tensor.set_data_type(onnx::TensorProto::UINT8);
}

// A dense layer takes as long as reading its weights does, so 8-bit ones are left as they are, not unpacked to floats.
bool add_packed_dense_layer(GraphWriter& writer, onnx::GraphProto& graph, const Node& dense, Nodes all) {
  if (dense.op_type() != "Gemm" || dense.input_size() != 3 || dense.output_size() != 1 ||
      integers(dense, "transA", {0}) != Integers{0} || integers(dense, "transB", {0}) != Integers{1} ||
      real(dense, "alpha", 1) != 1 || real(dense, "beta", 1) != 1)
    return false;
  const auto unpacking = std::ranges::find_if(all, [&](const Node& node) {
    return node.op_type() == "DequantizeLinear" && node.input_size() == 3 &&
           std::ranges::count(node.output(), dense.input(1));
  });
  constexpr int64_t block = 64;
  if (unpacking == all.end() || integers(*unpacking, "block_size", {}) != Integers{block}) return false;
  onnx::TensorProto *weights = stored(graph, unpacking->input(0)), *zeros = stored(graph, unpacking->input(2));
  if (!holds_bytes(weights) || !holds_bytes(zeros) || weights->dims(1) != block * zeros->dims(1)) return false;

  const int64_t outputs = weights->dims(0), inputs = weights->dims(1);
  make_unsigned(*weights);
  make_unsigned(*zeros);
  weights->set_dims(1, inputs / block);
  weights->add_dims(block);
  const std::string product =
      writer.node("MatMulNBits", {dense.input(0), weights->name(), unpacking->input(1), zeros->name()});
  writer.last_node().set_domain("com.microsoft");
  for (const auto& [name, value] : std::map<std::string, int64_t>{
           {"K", inputs}, {"N", outputs}, {"bits", 8}, {"block_size", block}, {"accuracy_level", 4}})
    writer.attribute(name, onnx::AttributeProto::INT).set_i(value);
  writer.node("Add", {product, dense.input(2)});
  writer.last_node().set_output(0, dense.output(0));
  auto& kept = *graph.mutable_node();
  const auto unpacks = [&](const Node& node) { return std::ranges::count(node.output(), dense.input(1)) > 0; };
  kept.erase(std::remove_if(kept.begin(), kept.end(), unpacks), kept.end());
  return true;
}

}  // namespace

void rewrite_for_cpu(onnx::ModelProto& model) {
  onnx::GraphProto& graph = *model.mutable_graph();
  const std::vector<Node> nodes(graph.node().begin(), graph.node().end());
  graph.clear_node();
  GraphWriter writer(graph);
  for (Nodes rest = nodes; !rest.empty();) {
    const std::size_t taken = starts_with_block(rest) ? kBlockOperations.size() : 1;
    if (taken > 1) {
      add_block(writer, rest.first(taken));
    } else if (!add_packed_dense_layer(writer, graph, rest.front(), nodes)) {
      *graph.add_node() = rest.front();
    }
    rest = rest.subspan(taken);
  }
  for (const char* domain : {"egotrack", "com.microsoft"}) {
    onnx::OperatorSetIdProto& operators = *model.add_opset_import();
    operators.set_domain(domain);
    operators.set_version(1);
  }
}

}  // namespace egotrack
