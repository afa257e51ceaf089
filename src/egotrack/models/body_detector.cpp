#include "egotrack/models/body_detector.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "egotrack/models/detection_steps.h"
#include "egotrack/models/model_files.h"
#include "egotrack/models/onnx_graph.h"

namespace egotrack {
namespace {

constexpr std::array kYoloxStrides{8, 16, 32};
constexpr int kPaddingGrey = 114;
constexpr double kSameBodyIou = 0.5;

enum CellValue { across, down, log_width, log_height, is_object, is_person, values_per_cell };

// Only the first of the network's classes, people, is of use, so the others are not computed.
void keep_people(onnx::GraphProto& graph) {
  constexpr int kClasses = 80, kPublishedValues = is_person + kClasses;
  const auto bytes = [](const std::array<int64_t, 3>& shape) {
    return std::string(reinterpret_cast<const char*>(shape.data()), sizeof shape);
  };
  for (onnx::TensorProto& tensor : *graph.mutable_initializer()) {
    if (tensor.raw_data() == bytes({1, kPublishedValues, -1})) tensor.set_raw_data(bytes({1, values_per_cell, -1}));
    if (tensor.dims().empty() || tensor.dims(0) != kClasses) continue;
    tensor.set_dims(0, 1);
    tensor.mutable_raw_data()->resize(tensor.raw_data().size() / kClasses);
  }
  for (onnx::ValueInfoProto& output : *graph.mutable_output())
    for (auto& axis : *output.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim())
      if (axis.dim_value() == kPublishedValues) axis.set_dim_value(values_per_cell);
}

cv::Mat resized(const cv::Mat& bgr, int long_side) {
  const double scale = static_cast<double>(long_side) / std::max(bgr.cols, bgr.rows);
  if (scale <= 1) return shrunk(bgr, long_side);
  cv::Mat large;
  cv::resize(bgr, large, {}, scale, scale);
  return large;
}

// The output has a row for each cell of each stride's grid.
std::vector<Detection> read_candidates(const cv::Mat& output, cv::Size input) {
  std::vector<Detection> candidates;
  int cell = 0;
  for (const int stride : kYoloxStrides) {
    for (int row = 0; row < input.height / stride; ++row) {
      for (int column = 0; column < input.width / stride; ++column) {
        CV_Assert(cell < output.size[1]);
        const auto* values = output.ptr<float>(0, cell++);
        const float score = values[is_object] * values[is_person];
        if (!(score >= BodyDetector::kWeakestScore)) continue;
        const Box in_cells = Box::around({column + values[across], row + values[down]}, std::exp(values[log_width]),
                                         std::exp(values[log_height]));
        candidates.push_back({.box = in_cells.scaled(stride), .score = score});
      }
    }
  }
  return candidates;
}

}  // namespace

BodyDetector::BodyDetector(const ModelSet& models, Device device)
    : network_(models.path(kYoloxFile),
               {.input = {"images", {1, 3, TensorSpec::kAny, TensorSpec::kAny}},
                .outputs = {{"output", {1, TensorSpec::kAny, values_per_cell}}},
                .adapt = keep_people,
                .lean = true},
               device) {}

std::vector<Detection> BodyDetector::detect(const Picture& picture, int long_side) const {
  const cv::Mat seen = resized(picture.bgr, long_side);
  const cv::Size padded(cv::alignSize(seen.cols, kYoloxStrides.back()), cv::alignSize(seen.rows, kYoloxStrides.back()));
  const cv::Mat output = network_.run(padded_picture(seen, padded, kPaddingGrey))[0];

  std::vector<Detection> bodies;
  for (const std::vector<Detection>& group : overlapping_groups(read_candidates(output, padded), kSameBodyIou))
    bodies.push_back({.box = mean_box(group), .score = group.front().score});
  rescale(bodies, seen.size(), picture.full_size);
  for (Detection& body : bodies) body.box = intersection(body.box, picture.whole());
  std::erase_if(bodies, [](const Detection& body) { return body.box.empty(); });
  return bodies;
}

}  // namespace egotrack
