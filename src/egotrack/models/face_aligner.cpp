#include "egotrack/models/face_aligner.h"

#include <vector>

#include "egotrack/models/alignment.h"
#include "egotrack/models/onnx_file.h"

namespace egotrack {
namespace {

void move(FivePoints& shape, const float* coordinates) {
  for (std::size_t i = 0; i < shape.size(); ++i)
    shape[i] = {shape[i].x + coordinates[2 * i], shape[i].y + coordinates[2 * i + 1]};
}

int brightness(const cv::Mat& bgr, Point point) {
  const cv::Point pixel(cvFloor(point.x + 0.5), cvFloor(point.y + 0.5));
  if (!pixel.inside({{}, bgr.size()})) return 0;
  const auto& colour = bgr.at<cv::Vec3b>(pixel);
  return (colour[0] + colour[1] + colour[2]) / 3;
}

}  // namespace

FaceAligner::FaceAligner(const std::filesystem::path& path) {
  const std::map<std::string, cv::Mat> tables = read_onnx_tables(path);
  mean_shape_ = tables.at("mean_shape");
  probes_ = tables.at("probes");
  splits_ = tables.at("splits");
  leaves_ = tables.at("leaves");
}

FivePoints FaceAligner::locate(const cv::Mat& bgr, const Box& face) const {
  FivePoints mean_shape{};
  move(mean_shape, mean_shape_.ptr<float>());
  FivePoints shape = mean_shape;
  std::vector<int> samples(probes_.size[1]);
  const int nodes = splits_.size[2];

  for (int stage = 0; stage < probes_.size[0]; ++stage) {
    const cv::Matx23d shape_from_mean = similarity_transform(mean_shape, shape);
    for (int i = 0; i < std::ssize(samples); ++i) {
      const float* probe = probes_.ptr<float>(stage, i);
      const Point anchor = shape[static_cast<int>(probe[0])];
      const cv::Vec2d offset = shape_from_mean * cv::Vec3d(probe[1], probe[2], 0);
      samples[i] = brightness(bgr, point_in(face, {anchor.x + offset[0], anchor.y + offset[1]}));
    }
    for (int tree = 0; tree < splits_.size[1]; ++tree) {
      int node = 0;
      while (node < nodes) {
        const float* split = splits_.ptr<float>(stage, tree, node);
        const bool left = samples[static_cast<int>(split[0])] - samples[static_cast<int>(split[1])] > split[2];
        node = 2 * node + (left ? 1 : 2);
      }
      move(shape, leaves_.ptr<float>(stage, tree, node - nodes));
    }
  }
  for (Point& point : shape) point = point_in(face, point);
  return shape;
}

}  // namespace egotrack
