#include "egotrack/models/onnx_file.h"

#include <algorithm>
#include <format>
#include <fstream>

#include "egotrack/core/errors.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack {
namespace {

using Tensors = google::protobuf::RepeatedPtrField<onnx::ValueInfoProto>;

onnx::ModelProto parse(const std::filesystem::path& path) {
  onnx::ModelProto model;
  std::ifstream file = open_model_file(path);
  if (!model.ParseFromIstream(&file) || !model.has_graph())
    throw Error(std::format("{}: damaged, or not an ONNX file. {}", path.string(), kHowToGetModels));
  return model;
}

bool fits(const onnx::ValueInfoProto& tensor, const TensorSpec& spec) {
  const auto& type = tensor.type().tensor_type();
  const auto allows = [](const onnx::TensorShapeProto::Dimension& axis, int size) {
    return size == TensorSpec::kAny || !axis.has_dim_value() || axis.dim_value() == size;
  };
  return (spec.name.empty() || tensor.name() == spec.name) && type.elem_type() == onnx::TensorProto::FLOAT &&
         std::ranges::equal(type.shape().dim(), spec.shape, allows);
}

std::string describe(const TensorSpec& spec) {
  std::string shape;
  for (const int size : spec.shape)
    shape += (shape.empty() ? "" : " x ") + (size == TensorSpec::kAny ? "any" : std::to_string(size));
  return std::format("{}of {} floats", spec.name.empty() ? "" : '"' + spec.name + "\" ", shape);
}

onnx::ValueInfoProto required(const Tensors& tensors, TensorSpec& spec, const std::filesystem::path& path) {
  const auto found = std::ranges::find_if(tensors, [&](const auto& tensor) { return fits(tensor, spec); });
  if (found == tensors.end())
    throw Error(std::format("{}: not the network that its name says, as it has no tensor {}. {}", path.string(),
                            describe(spec), kHowToGetModels));
  spec.name = found->name();
  return declared(spec);
}

// An export with a fixed batch repeats its size where it flattens the features for a dense layer.
void free_batch(onnx::GraphProto& graph) {
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    if (node.op_type() != "Reshape" || node.input_size() != 2 || node.output_size() != 1) continue;
    const auto is_dense_layer = [&](const onnx::NodeProto& next) {
      return next.op_type() == "Gemm" && std::ranges::count(next.input(), node.output(0)) > 0;
    };
    if (std::ranges::none_of(graph.node(), is_dense_layer)) continue;
    node.set_op_type("Flatten");
    node.mutable_input()->RemoveLast();
    node.clear_attribute();
  }
}

onnx::ModelProto checked(const std::filesystem::path& path, NetworkSpec& spec) {
  onnx::ModelProto model = parse(path);
  onnx::GraphProto& graph = *model.mutable_graph();
  if (spec.adapt) spec.adapt(graph);

  // Weights that are also listed as inputs count as variable, and ONNX Runtime then fuses nothing that uses them.
  Tensors inputs, outputs;
  inputs.Add(required(graph.input(), spec.input, path));
  for (TensorSpec& input : spec.further_inputs) inputs.Add(required(graph.input(), input, path));
  for (TensorSpec& output : spec.outputs) outputs.Add(required(graph.output(), output, path));
  graph.mutable_input()->Swap(&inputs);
  graph.mutable_output()->Swap(&outputs);
  graph.clear_value_info();  // The stored shapes hold for one size of input only.
  if (spec.input.shape.front() == TensorSpec::kAny) free_batch(graph);
  return model;
}

}  // namespace

std::optional<lean::Plan> lean_plan(const std::filesystem::path& path, NetworkSpec spec) {
  return lean::plan_of(std::move(*checked(path, spec).mutable_graph()));
}

std::string runnable_onnx(const std::filesystem::path& path, NetworkSpec& spec) {
  return checked(path, spec).SerializeAsString();
}

std::map<std::string, cv::Mat> read_onnx_tables(const std::filesystem::path& path) {
  const onnx::ModelProto model = parse(path);
  std::map<std::string, cv::Mat> tables;
  for (const onnx::TensorProto& tensor : model.graph().initializer()) {
    cv::Mat table(std::vector<int>(tensor.dims().begin(), tensor.dims().end()), CV_32F);
    CV_Assert(tensor.raw_data().size() == table.total() * sizeof(float));
    tensor.raw_data().copy(table.ptr<char>(), tensor.raw_data().size());
    tables[tensor.name()] = table;
  }
  return tables;
}

}  // namespace egotrack
