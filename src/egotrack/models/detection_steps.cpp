#include "egotrack/models/detection_steps.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "egotrack/models/face_detector.h"

namespace egotrack {

cv::Mat shrunk(const cv::Mat& bgr, int long_side) {
  const double scale = static_cast<double>(long_side) / std::max(bgr.cols, bgr.rows);
  if (scale >= 1) return bgr;
  const cv::Size size(std::max(cvRound(bgr.cols * scale), 1), std::max(cvRound(bgr.rows * scale), 1));
  cv::Mat small;
  // Linear interpolation is several times as fast, and skips no pixel down to half the size.
  cv::resize(bgr, small, size, 0, 0, scale >= 0.5 ? cv::INTER_LINEAR : cv::INTER_AREA);
  return small;
}

cv::Mat equalised(const cv::Mat& bgr, int tiles) {
  cv::Mat picture, brightness;
  cv::cvtColor(bgr, picture, cv::COLOR_BGR2YCrCb);
  cv::extractChannel(picture, brightness, 0);
  cv::createCLAHE(/*clipLimit=*/3, {tiles, tiles})->apply(brightness, brightness);
  cv::insertChannel(brightness, picture, 0);
  cv::cvtColor(picture, picture, cv::COLOR_YCrCb2BGR);
  return picture;
}

void rescale(std::vector<Detection>& faces, cv::Size from, cv::Size to) {
  const double x = static_cast<double>(to.width) / from.width, y = static_cast<double>(to.height) / from.height;
  for (Detection& face : faces) {
    face.box = {face.box.left * x, face.box.top * y, face.box.width * x, face.box.height * y};
    if (face.landmarks)
      for (Point& point : *face.landmarks) point = {point.x * x, point.y * y};
  }
}

void move_detections(std::vector<Detection>& faces, const Motion& picture_from_crop) {
  for (Detection& face : faces) {
    face.box = picture_from_crop.of(face.box);
    if (face.landmarks)
      for (Point& point : *face.landmarks) point = picture_from_crop.of(point);
  }
}

std::vector<std::vector<Detection>> overlapping_groups(std::vector<Detection> candidates, double same_iou) {
  std::ranges::stable_sort(candidates, std::greater{}, &Detection::score);
  std::vector<std::vector<Detection>> groups;
  for (Detection& candidate : candidates) {
    const auto group = std::ranges::find_if(
        groups, [&](const auto& members) { return iou(members.front().box, candidate.box) > same_iou; });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(candidate));
  }
  return groups;
}

Box mean_box(const std::vector<Detection>& group) {
  Box sum;
  double total = 0;
  for (const Detection& member : group) {
    const Box& box = member.box;
    const double weight = std::pow(member.score, 4);
    sum = {sum.left + weight * box.left, sum.top + weight * box.top, sum.width + weight * box.width,
           sum.height + weight * box.height};
    total += weight;
  }
  return sum.scaled(1 / total);
}

void finish(std::vector<Detection>& faces, cv::Size picture) {
  const Box whole = Box::whole(picture.width, picture.height);
  for (Detection& face : faces) face.box = intersection(face.box, whole);
  std::erase_if(faces,
                [](const Detection& face) { return face.box.empty() || face.score < FaceDetector::kWeakestScore; });
  std::ranges::stable_sort(faces, std::greater{}, &Detection::score);
}

}  // namespace egotrack
