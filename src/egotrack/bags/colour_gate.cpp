#include "egotrack/bags/colour_gate.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

namespace egotrack {
namespace {

constexpr double kLongSide = 160;
constexpr double kMiddle = 0.7;  // Of a face box's sides: the rest is hair and background.
constexpr double kHaze = 12;     // Added to every channel, so that the noise of a dark place is not a strong colour.

// At least one pixel of the `size` that there are.
cv::Range pixels_between(double from, double to, int size) {
  const int first = std::clamp(cvRound(from), 0, size - 1);
  return {first, std::clamp(cvRound(to), first + 1, size)};
}

}  // namespace

double likeness(Tint a, Tint b) { return std::max(1 - std::hypot(a.x - b.x, a.y - b.y), 0.0); }

TintMap::TintMap(const Picture& picture)
    : scale_(kLongSide / std::max(picture.full_size.width, picture.full_size.height)) {
  const cv::Size size(cvCeil(picture.full_size.width * scale_), cvCeil(picture.full_size.height * scale_));
  cv::Mat small;
  cv::resize(picture.bgr, small, size, 0, 0, cv::INTER_AREA);
  const cv::Scalar light = cv::mean(small) + cv::Scalar::all(1);
  const double grey = (light[0] + light[1] + light[2]) / 3;
  cv::multiply(small, cv::Scalar(grey / light[0], grey / light[1], grey / light[2]), balanced_, 1, CV_32F);
}

std::vector<Tint> TintMap::of(std::span<const Box> faces) const {
  if (faces.empty()) return {};
  cv::Mat3f colours(1, faces.size());
  for (int index = 0; index < faces.size(); ++index) {
    const Box middle = faces[index].grown(kMiddle).scaled(scale_);
    const cv::Scalar mean = cv::mean(balanced_(pixels_between(middle.top, middle.bottom(), balanced_.rows),
                                               pixels_between(middle.left, middle.right(), balanced_.cols)));
    colours(index) = cv::Vec3d(mean[0] + kHaze, mean[1] + kHaze, mean[2] + kHaze);
  }
  cv::cvtColor(colours, colours, cv::COLOR_BGR2HSV);
  std::vector<Tint> tints;
  for (const cv::Vec3f& hsv : colours) {
    const double hue = hsv[0] * std::numbers::pi / 180;
    tints.push_back({hsv[1] * std::cos(hue), hsv[1] * std::sin(hue)});
  }
  return tints;
}

}  // namespace egotrack
