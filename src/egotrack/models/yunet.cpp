// YuNet (Wu, Peng and Yu 2023), the standard set's face detector.

#include <algorithm>
#include <format>
#include <opencv2/core.hpp>

#include "egotrack/models/detection_steps.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/network.h"
#include "egotrack/models/standard_networks.h"

namespace egotrack {
namespace {

constexpr int first_side = 640, second_side = 320;
constexpr std::array strides{8, 16, 32};

NetworkSpec yunet_spec() {
  NetworkSpec spec{.input = {"input", {1, 3, TensorSpec::any, TensorSpec::any}}};
  for (const int stride : strides)
    for (const auto& [name, values] : {std::pair{"cls", 1}, {"obj", 1}, {"bbox", 4}, {"kps", 10}})
      spec.outputs.push_back({std::format("{}_{}", name, stride), {1, TensorSpec::any, values}});
  return spec;
}

// Reads one stride's four outputs, which have a row for each cell.
void add_candidates(const cv::Mat* outputs, int stride, int columns, std::vector<Detection>& candidates) {
  const float *is_face = outputs[0].ptr<float>(), *is_object = outputs[1].ptr<float>();
  for (int cell = 0; cell < outputs[0].size[1]; ++cell) {
    const float squared_score = std::min(is_face[cell], 1.0F) * std::min(is_object[cell], 1.0F);
    if (!(squared_score >= FaceDetector::weakest_score * FaceDetector::weakest_score)) continue;
    const int column = cell % columns, row = cell / columns;
    const auto point = [&](const float* offset) { return Point{(column + offset[0]) * stride, (row + offset[1]) * stride}; };
    const float *box = outputs[2].ptr<float>(0, cell), *marks = outputs[3].ptr<float>(0, cell);
    candidates.push_back(
        {.box = Box::around(point(box), std::exp(box[2]) * stride, std::exp(box[3]) * stride),
         .score = std::sqrt(squared_score),
         .landmarks = Landmarks{point(marks), point(marks + 2), point(marks + 4), point(marks + 6), point(marks + 8)}});
  }
}

class YuNet : public FaceDetector {
 public:
  YuNet(const ModelSet& models, Device device) : network_(models.path(yunet_file), yunet_spec(), device) {}

  std::vector<Detection> detect(const Picture& picture) const override {
    const cv::Mat large = shrunk(picture.bgr, first_side);
    std::vector<Detection> both = candidates(large, picture.full_size);
    std::ranges::move(candidates(equalised(shrunk(large, second_side)), picture.full_size), std::back_inserter(both));
    std::vector<Detection> faces;
    for (const auto& group : overlapping_groups(std::move(both))) faces.push_back(group.front());
    finish(faces, picture.full_size);
    return faces;
  }

  int long_side() const override { return first_side; }
  Device device() const override { return network_.device(); }

 private:
  std::vector<Detection> candidates(const cv::Mat& bgr, cv::Size full_size) const {
    const cv::Size padded(cv::alignSize(bgr.cols, strides.back()), cv::alignSize(bgr.rows, strides.back()));
    const std::vector<cv::Mat> outputs = network_.run(picture_tensor(bgr, padded, Channels::bgr));
    std::vector<Detection> found;
    for (std::size_t i = 0; i < strides.size(); ++i)
      add_candidates(&outputs[4 * i], strides[i], padded.width / strides[i], found);
    rescale(found, bgr.size(), full_size);
    return found;
  }

  Network network_;
};

}  // namespace

std::unique_ptr<FaceDetector> load_yunet(const ModelSet& models, Device device) {
  return std::make_unique<YuNet>(models, device);
}

}  // namespace egotrack
