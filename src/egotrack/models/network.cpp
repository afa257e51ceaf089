#include "egotrack/models/network.h"

#include <core/session/onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/core/errors.h"
#include "egotrack/models/lean_network.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/onnx_file.h"

namespace egotrack {
namespace {

const Ort::Env& runtime() {
  // Failures arrive as exceptions, so the log would only repeat them.
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "egotrack");
  return environment;
}

bool has_cuda_provider() { return std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") > 0; }

Ort::SessionOptions session_options(Device device) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  options.AddConfigEntry("session.disable_quant_qdq", "1");  // Unpacks 8-bit weights once, not at every run.
  if (device == Device::cuda) {
    Ort::CUDAProviderOptions cuda;
    // The default times every algorithm for each new picture size, and its choice varies from run to run.
    cuda.Update({{"cudnn_conv_algo_search", "HEURISTIC"}});
    options.AppendExecutionProvider_CUDA_V2(*cuda);
  }
  return options;
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

cv::Mat interleaved(const cv::Mat& tensor) {
  CV_Assert(tensor.type() == CV_32F && tensor.dims == 4 && tensor.size[0] == 1 && tensor.size[1] == 3);
  const auto plane = [&](int channel) { return tensor.reshape(1, {3, tensor.size[2] * tensor.size[3]}).row(channel); };
  cv::Mat picture;
  cv::merge(std::array{plane(0), plane(1), plane(2)}, picture);
  return picture.reshape(3, tensor.size[2]);
}

}  // namespace

struct Network::Session {
  std::filesystem::path path;
  NetworkSpec spec;
  Device device;
  Ort::Session ort{nullptr};
  std::optional<LeanNetwork> lean;  // In its place.
};

Network::Network(const std::filesystem::path& path, const NetworkSpec& spec, Device device)
    : session_(new Session{path, spec, device == Device::cuda && has_cuda_provider() ? Device::cuda : Device::cpu}) {
  if (spec.lean && session_->device == Device::cpu) {
    if (std::optional<lean::Plan> plan = lean_plan(path, spec))
      session_->lean.emplace(std::move(*plan), spec.bytes_allowed);
    if (session_->lean) return;
  }
  const std::string bytes = runnable_onnx(path, session_->spec);
  try {
    const Ort::Env& environment = runtime();
    session_->ort = Ort::Session(environment, bytes.data(), bytes.size(), session_options(session_->device));
  } catch (const Ort::Exception& error) {
    throw Error(std::format("{}: ONNX Runtime cannot load it ({}). {}", path.string(), first_line(error.what()),
                            session_->device == Device::cuda ? "Try --device cpu" : kHowToGetModels));
  }
}

Network::~Network() = default;

Device Network::device() const { return session_->device; }

std::vector<cv::Mat> Network::run(const cv::Mat& input, const std::vector<cv::Mat>& further_inputs) const {
  const bool is_picture = input.channels() == 3;
  if (session_->lean) return session_->lean->run(is_picture ? input : interleaved(input));
  if (is_picture) return run(picture_tensor(input, input.size(), Channels::bgr), further_inputs);
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::vector<Ort::Value> tensors;
  std::vector<const char*> input_names;
  const auto feed = [&](const TensorSpec& spec, const cv::Mat& values) {
    CV_Assert(values.type() == CV_32F && values.isContinuous());
    const std::vector<int64_t> shape(values.size.p, values.size.p + values.dims);
    tensors.push_back(Ort::Value::CreateTensor(memory, reinterpret_cast<float*>(values.data), values.total(),
                                               shape.data(), shape.size()));
    input_names.push_back(spec.name.c_str());
  };
  feed(session_->spec.input, input);
  for (std::size_t i = 0; i < further_inputs.size(); ++i) feed(session_->spec.further_inputs.at(i), further_inputs[i]);
  std::vector<const char*> names;
  names.reserve(session_->spec.outputs.size());
  for (const TensorSpec& output : session_->spec.outputs) names.push_back(output.name.c_str());

  try {
    std::vector<cv::Mat> outputs;
    for (Ort::Value& value :
         session_->ort.Run({}, input_names.data(), tensors.data(), tensors.size(), names.data(), names.size())) {
      const std::vector<int64_t> sizes = value.GetTensorTypeAndShapeInfo().GetShape();
      outputs.push_back(
          cv::Mat(std::vector<int>(sizes.begin(), sizes.end()), CV_32F, value.GetTensorMutableData<float>()).clone());
    }
    return outputs;
  } catch (const Ort::Exception& error) {
    // Not an Error, which callers take to mean a damaged frame.
    throw std::runtime_error(std::format("{}: ONNX Runtime cannot run it ({}). {}", session_->path.string(),
                                         first_line(error.what()), kHowToGetModels));
  }
}

cv::Mat padded_picture(const cv::Mat& picture, cv::Size size, int grey) {
  if (picture.size() == size) return picture;
  cv::Mat padded;
  cv::copyMakeBorder(picture, padded, 0, size.height - picture.rows, 0, size.width - picture.cols,
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, cv::Scalar::all(grey));
  return padded;
}

cv::Mat picture_tensor(const cv::Mat& bgr, cv::Size size, Channels order, int padding) {
  std::array<cv::Mat, 3> planes;
  cv::split(padded_picture(bgr, size, padding), planes.data());
  if (order == Channels::rgb) std::swap(planes[0], planes[2]);
  cv::Mat tensor(std::vector{1, 3, size.height, size.width}, CV_32F);
  for (int channel = 0; channel < 3; ++channel)
    planes[channel].convertTo(cv::Mat(size, CV_32F, tensor.ptr(0, channel)), CV_32F);
  return tensor;
}

cv::Mat imagenet_tensor(const cv::Mat& bgr) {
  constexpr std::array means{0.485, 0.456, 0.406}, deviations{0.229, 0.224, 0.225};
  cv::Mat tensor = picture_tensor(bgr, bgr.size(), Channels::rgb);
  for (int channel = 0; channel < 3; ++channel) {
    const cv::Mat plane(bgr.size(), CV_32F, tensor.ptr(0, channel));
    plane.convertTo(plane, CV_32F, 1 / (255 * deviations[channel]), -means[channel] / deviations[channel]);
  }
  return tensor;
}

}  // namespace egotrack
