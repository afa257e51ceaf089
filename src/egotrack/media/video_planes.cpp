#include "egotrack/media/video_planes.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/media/video_colours.h"

namespace egotrack {
namespace {

// From blue, green, red and 1 to the three planes.
cv::Matx34d coding_matrix(const ColourCoding& coding) {
  const double r = coding.red_weight, b = coding.blue_weight, g = 1 - r - b;
  const double y = coding.luma_span() / 255;
  const double u = coding.chroma_span() / 255 / (2 * (1 - b)), v = coding.chroma_span() / 255 / (2 * (1 - r));
  return {y * b,       y * g,  y * r,       coding.black(),  //
          u * (1 - b), -u * g, -u * r,      128,             //
          -v * b,      -v * g, v * (1 - r), 128};
}

}  // namespace

cv::Scalar ColourCoding::coded(const cv::Scalar& bgr) const {
  const cv::Vec3d planes = coding_matrix(*this) * cv::Vec4d(bgr[0], bgr[1], bgr[2], 1);
  return {planes[0], planes[1], planes[2]};
}

cv::Mat to_bgr(const Planes& planes) {
  cv::Mat bgr = decoded_colours(planes);
  if (planes.coding.transfer != Transfer::ordinary) tone_map(bgr, planes.coding.transfer);
  return bgr;
}

Planes to_planes(const cv::Mat& bgr, const ColourCoding& coding) {
  cv::Mat coded, planes[3];
  cv::transform(bgr, coded, coding_matrix(coding));
  cv::split(coded, planes);
  return {planes[0], resized(planes[1], halved(bgr.size())), resized(planes[2], halved(bgr.size())), coding};
}

cv::Mat resized(const cv::Mat& plane, cv::Size size) {
  // Halving is OpenCV's quickest step, and the last step is then too small to miss a pixel.
  cv::Mat result = plane;
  while (result.size() != size) {
    const cv::Size half = halved(result.size());
    cv::resize(cv::Mat(result), result, {std::max(half.width, size.width), std::max(half.height, size.height)});
  }
  return result;
}

}  // namespace egotrack
