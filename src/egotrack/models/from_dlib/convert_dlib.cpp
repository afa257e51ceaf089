// convert_dlib LFW_SUBSET.npy FOLDER
// Writes dlib's face models as the bundled set's ONNX files. The networks take RGB from 0 to 255.

#include <array>
#include <iostream>

#include "egotrack/core/whole_file.h"
#include "egotrack/models/bundled.h"
#include "egotrack/models/from_dlib/calibration.h"
#include "egotrack/models/from_dlib/dlib_models.h"
#include "egotrack/models/from_dlib/rewrites.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack {
namespace {

// A layer's output. Sides matter only where two outputs are added, which the detector never does.
struct Output {
  std::string name;
  int channels = 0, side = 0;
};

class Translator {
 public:
  Translator(onnx::GraphProto& graph, Output input) : graph_(graph), last_(std::move(input)) {}

  void add(const Layer& layer) {
    switch (layer.kind) {
      case Layer::Kind::convolution:
        slide("Conv", layer,
              {last_.name,
               graph_.floats(layer.weights, {layer.outputs, last_.channels, layer.window.height, layer.window.width}),
               graph_.floats(layer.biases, {layer.outputs})});
        last_.channels = layer.outputs;
        break;
      case Layer::Kind::relu:
        last_.name = graph_.node("Relu", {last_.name});
        break;
      case Layer::Kind::max_pool:
        slide("MaxPool", layer, {last_.name});
        break;
      case Layer::Kind::average_pool:
        if (!layer.window.empty()) return slide("AveragePool", layer, {last_.name});
        last_.name = graph_.node("GlobalAveragePool", {last_.name});
        break;
      case Layer::Kind::fully_connected:
        last_.name = graph_.node("Flatten", {last_.name});
        last_.name = graph_.node("MatMul", {last_.name, graph_.floats(layer.weights, {last_.channels, layer.outputs})});
        break;
      case Layer::Kind::tag:
        tagged_[layer.tag] = last_;
        break;
      case Layer::Kind::skip:
        last_ = tagged_.at(layer.tag);
        break;
      case Layer::Kind::add:
        add_padded(tagged_.at(layer.tag));
        break;
      case Layer::Kind::affine:
        throw std::logic_error("an affine layer was not folded");
    }
  }

 private:
  void slide(const std::string& operation, const Layer& layer, const std::vector<std::string>& inputs) {
    const cv::Size padding = layer.padding;
    last_.name = graph_.node(operation, inputs,
                             {{"kernel_shape", {layer.window.height, layer.window.width}},
                              {"strides", {layer.stride.height, layer.stride.width}},
                              {"pads", {padding.height, padding.width, padding.height, padding.width}}});
    last_.side = (last_.side + 2 * padding.width - layer.window.width) / layer.stride.width + 1;
  }

  // dlib adds outputs of different shapes, as if each ended in zeros.
  void add_padded(const Output& other) {
    const int channels = std::max(last_.channels, other.channels), side = std::max(last_.side, other.side);
    const auto padded = [&](const Output& output) {
      const int more_channels = channels - output.channels, more_side = side - output.side;
      if (more_channels == 0 && more_side == 0) return output.name;
      return graph_.node("Pad", {output.name, graph_.integers({0, 0, 0, 0, 0, more_channels, more_side, more_side})});
    };
    last_ = {graph_.node("Add", {padded(last_), padded(other)}), channels, side};
  }

  GraphWriter graph_;
  Output last_;
  std::map<int, Output> tagged_;
};

onnx::ModelProto empty_model() {
  onnx::ModelProto model;
  model.set_ir_version(7);
  model.add_opset_import()->set_version(13);
  model.mutable_graph()->set_name("dlib");
  return model;
}

std::string network_file(const Layers& layers, const NetworkSpec& spec) {
  onnx::ModelProto model = empty_model();
  onnx::GraphProto& graph = *model.mutable_graph();
  Translator translator(graph, {spec.input.name, 3, spec.input.shape.back()});
  for (const Layer& layer : layers) translator.add(layer);
  graph.mutable_node()->rbegin()->set_output(0, spec.outputs[0].name);
  *graph.add_input() = declared(spec.input);
  *graph.add_output() = declared(spec.outputs[0]);
  return model.SerializeAsString();
}

std::string tables_file(const std::map<std::string, cv::Mat>& tables) {
  onnx::ModelProto model = empty_model();
  GraphWriter graph(*model.mutable_graph());
  for (const auto& [name, table] : tables) {
    graph.floats({table.ptr<float>(), table.total()}, {table.size.p, table.size.p + table.dims});
    model.mutable_graph()->mutable_initializer()->rbegin()->set_name(name);
  }
  return model.SerializeAsString();
}

void convert(const std::filesystem::path& small_faces, const std::filesystem::path& folder) {
  const Layers detector = in_eights(folded(dlib_models::detector_layers()));
  constexpr std::array scout_ranks{0, 16, 32, 32, 32, 16, 8};
  write_whole_file(folder / kMmodFile, network_file(detector, mmod_spec()));
  write_whole_file(folder / kScoutFile, network_file(separated(detector, scout_ranks), mmod_spec()));
  write_whole_file(folder / kAlignerFile, tables_file(dlib_models::aligner_tables()));
  write_whole_file(folder / kResnetFile, network_file(folded(dlib_models::embedder_layers()), resnet_spec()));
  write_whole_file(folder / kCalibrationFile, tables_file(embedding_calibration(small_faces)));
}

}  // namespace
}  // namespace egotrack

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: convert_dlib LFW_SUBSET.npy FOLDER");
  egotrack::convert(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
