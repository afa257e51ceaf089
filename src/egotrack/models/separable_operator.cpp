#include "egotrack/models/separable_operator.h"

#include <cmath>

#include "egotrack/models/separable_block.h"

namespace egotrack {
namespace {

// The operator's inputs are the picture, by row, column and channel, and then these for each of the two convolutions.
enum Constant { weights, gammas, betas, means, variances, slopes, constants_per_convolution };

void require(bool condition) {
  if (!condition) throw Ort::Exception("a separable block has weights of the wrong shape", ORT_INVALID_GRAPH);
}

// With its batch normalisation folded in.
RectifiedConvolution read_convolution(const Ort::ConstKernelInfo& info, int index) {
  const auto read = [&](Constant constant) {
    int is_constant = 0;
    const Ort::ConstValue value =
        info.GetTensorConstantInput(1 + index * constants_per_convolution + constant, &is_constant);
    require(is_constant);
    const auto* first = value.GetTensorData<float>();
    return std::vector(first, first + value.GetTensorTypeAndShapeInfo().GetElementCount());
  };
  RectifiedConvolution convolution{read(weights), read(betas), read(slopes)};
  const std::vector<float> gamma = read(gammas), mean = read(means), variance = read(variances);
  const std::size_t outputs = convolution.biases.size();
  require(outputs > 0 && outputs % SeparableBlock::kChannelMultiple == 0);
  for (const std::size_t size : {gamma.size(), mean.size(), variance.size(), convolution.slopes.size()})
    require(size == outputs);

  const float epsilon = info.GetAttributes<float>("epsilons").at(index);
  const std::size_t per_output = convolution.weights.size() / outputs;
  for (std::size_t output = 0; output < outputs; ++output) {
    const float gain = gamma[output] / std::sqrt(variance[output] + epsilon);
    for (std::size_t i = 0; i < per_output; ++i) convolution.weights[output * per_output + i] *= gain;
    convolution.biases[output] -= gain * mean[output];
  }
  return convolution;
}

SeparableBlock read_block(const Ort::ConstKernelInfo& info) {
  const RectifiedConvolution depthwise = read_convolution(info, 0), pointwise = read_convolution(info, 1);
  require(depthwise.weights.size() == 9 * depthwise.biases.size());
  require(pointwise.weights.size() == depthwise.biases.size() * pointwise.biases.size());
  return {depthwise, pointwise, static_cast<int>(info.GetAttributes<int64_t>("strides").at(0))};
}

struct Kernel {
  SeparableBlock block;

  void Compute(OrtKernelContext* handle) const {
    const Ort::KernelContext context(handle);
    const Ort::ConstValue input = context.GetInput(0);
    const std::vector<int64_t> shape = input.GetTensorTypeAndShapeInfo().GetShape();
    require(shape.size() == 4 && shape[0] == 1 && shape[3] == block.inputs);
    const cv::Size size(shape[2], shape[1]), result = block.output_size(size);
    Ort::UnownedValue output = context.GetOutput(0, {1, result.height, result.width, block.outputs});
    block.run(input.GetTensorData<float>(), size, output.GetTensorMutableData<float>());
  }
};

struct Operator : Ort::CustomOpBase<Operator, Kernel> {
  static void* CreateKernel(const OrtApi& /*api*/, const OrtKernelInfo* info) {
    return new Kernel{read_block(Ort::ConstKernelInfo(info))};
  }
  static const char* GetName() { return "SeparableBlock"; }
  static std::size_t GetInputTypeCount() { return 1 + 2 * constants_per_convolution; }
  static std::size_t GetOutputTypeCount() { return 1; }
  static auto GetInputType(std::size_t /*index*/) { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; }
  static auto GetOutputType(std::size_t /*index*/) { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; }
};

}  // namespace

void add_separable_operator(Ort::SessionOptions& options) {
  static const Operator separable_block;
  static const Ort::CustomOpDomain domain = [] {
    Ort::CustomOpDomain ours("egotrack");
    ours.Add(&separable_block);
    return ours;
  }();
  options.Add(domain);
}

}  // namespace egotrack
