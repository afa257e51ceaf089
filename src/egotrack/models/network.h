#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "egotrack/core/device.h"

namespace egotrack {

namespace onnx {
class GraphProto;
}

// The name and shape that a tensor of floats must have.
struct TensorSpec {
  static constexpr int kAny = -1;

  std::string name;  // Empty for the first of this shape, whatever the file calls it.
  std::vector<int> shape;
};

struct NetworkSpec {
  TensorSpec input;  // An axis of `any` size is freed, whatever size the file gives it.
  std::vector<TensorSpec> outputs;
  std::vector<TensorSpec> further_inputs;
  std::function<void(onnx::GraphProto&)> adapt;  // If set, changes the file's graph before it is checked.
  bool lean = false;                             // On a CPU a LeanNetwork runs it, if that can,
  bool bytes_allowed = false;                    // and may multiply in 8 bits.
};

// An ONNX file under ONNX Runtime. Safe to run from several threads; each run stays on its caller's thread.
class Network {
 public:
  // Throws Error if the file is not a network with these tensors.
  Network(const std::filesystem::path& path, const NetworkSpec& spec, Device device);
  ~Network();

  // Takes and gives continuous arrays of floats, the outputs in the order of the spec. `input` may also be a picture of
  // three channels, of bytes or floats, which a LeanNetwork reads where it lies.
  std::vector<cv::Mat> run(const cv::Mat& input, const std::vector<cv::Mat>& further_inputs = {}) const;

  Device device() const;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

enum class Channels { bgr, rgb };

// With this grey to its right and below it, up to `size`.
cv::Mat padded_picture(const cv::Mat& picture, cv::Size size, int grey = 0);

// That as a 1 x 3 x rows x columns input.
cv::Mat picture_tensor(const cv::Mat& bgr, cv::Size size, Channels order, int padding = 0);

// As RGB, with the mean and spread of ImageNet's pictures taken out.
cv::Mat imagenet_tensor(const cv::Mat& bgr);

}  // namespace egotrack
