#include "egotrack/models/body_embedder.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "egotrack/models/face_networks.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

constexpr int kCropWidth = 128, kCropHeight = 256, kValues = 512;
constexpr double kUselessSide = 8, kClearSide = 64;

cv::Mat crop_of(const Picture& picture, const Box& body) {
  const Box box = body.scaled(picture.scale());
  const int left = std::clamp(cvRound(box.left), 0, picture.bgr.cols - 1);
  const int top = std::clamp(cvRound(box.top), 0, picture.bgr.rows - 1);
  const cv::Range columns(left, std::clamp(cvRound(box.right()), left + 1, picture.bgr.cols));
  const cv::Range rows(top, std::clamp(cvRound(box.bottom()), top + 1, picture.bgr.rows));
  cv::Mat crop;
  cv::resize(picture.bgr(rows, columns), crop, {kCropWidth, kCropHeight});
  return crop;
}

}  // namespace

// Exports differ in the names of their tensors and in the size of their batch.
BodyEmbedder::BodyEmbedder(const ModelSet& models, Device device)
    : network_(models.path(kOsnetFile),
               {.input = {"", {TensorSpec::kAny, 3, kCropHeight, kCropWidth}},
                .outputs = {{"", {TensorSpec::kAny, kValues}}},
                .lean = true},
               device) {}

void BodyEmbedder::embed(const Picture& picture, Detection& body) const {
  cv::normalize(network_.run(imagenet_tensor(crop_of(picture, body.box)))[0], body.embedding);
  body.quality = ramp(body.box.side() * picture.scale(), kUselessSide, kClearSide);
}

}  // namespace egotrack
