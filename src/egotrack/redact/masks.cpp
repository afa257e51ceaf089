#include "egotrack/redact/masks.h"

#include <opencv2/imgproc.hpp>

namespace egotrack::redaction {
namespace {

// A slate blue, which nobody takes for a shadow or for part of the scene.
const cv::Scalar kSolidBgr(168, 120, 72, 255);

// As few cells cross a large face as a small one.
cv::Mat obscured(const cv::Mat& region, double mask_side, MaskStyle style) {
  const double cell = std::max(mask_side / (style == MaskStyle::blur ? 4 : 6), 3.0);
  const auto cells = [&](int length) { return std::max(cvRound(length / cell), 1); };
  cv::Mat coarse, result;
  cv::resize(region, coarse, {cells(region.cols), cells(region.rows)}, 0, 0, cv::INTER_AREA);
  cv::resize(coarse, result, region.size(), 0, 0, style == MaskStyle::blur ? cv::INTER_CUBIC : cv::INTER_NEAREST);
  return result;
}

// Every pixel that `area` touches is painted.
void paint(cv::Mat& plane, const Box& area, bool rounded, MaskStyle style, const cv::Scalar& colour) {
  const Box inside = intersection(area, Box::whole(plane.cols, plane.rows));
  if (inside.empty()) return;
  const cv::Rect pixels(
      cv::Point(cvFloor(inside.left), cvFloor(inside.top)),
      cv::Point(std::min(cvCeil(inside.right()), plane.cols), std::min(cvCeil(inside.bottom()), plane.rows)));
  const double side = std::min(area.width, area.height), radius = rounded ? 0.25 * side : 0;
  const cv::Mat cover =
      style == MaskStyle::solid ? cv::Mat(1, pixels.width, plane.type(), colour) : obscured(plane(pixels), side, style);
  for (int y = pixels.y; y < pixels.br().y; ++y) {
    const double into_corner = std::clamp(std::max(area.top + radius - y - 1, y - area.bottom() + radius), 0.0, radius);
    const double inset = radius - std::sqrt(radius * radius - into_corner * into_corner);
    const int begin = std::max<double>(std::floor(area.left + inset), pixels.x);
    const int end = std::min<double>(std::ceil(area.right() - inset), pixels.br().x);
    if (begin >= end) continue;
    const uchar* from = cover.ptr(style == MaskStyle::solid ? 0 : y - pixels.y, begin - pixels.x);
    std::copy_n(from, (end - begin) * plane.elemSize(), plane.ptr(y, begin));
  }
}

}  // namespace

void paint_masks(cv::Mat& pixels, std::span<const Mask> masks, MaskStyle style) {
  const cv::Scalar colour =
      (pixels.channels() == 1 ? cv::Scalar(kSolidBgr[1]) : kSolidBgr) * (pixels.depth() == CV_16U ? 257.0 : 1.0);
  for (const Mask& mask : masks) paint(pixels, mask.area, mask.rounded, style, colour);
}

void paint_masks(VideoFrame& frame, std::span<const Mask> masks, MaskStyle style) {
  Planes& planes = frame.planes;
  const cv::Scalar colour = planes.coding.coded(kSolidBgr);
  for (const Mask& mask : masks) {
    const Box area = frame.in_luma(mask.area);
    paint(planes.luma, area, mask.rounded, style, colour[0]);
    paint(planes.blue, area.scaled(0.5), mask.rounded, style, colour[1]);
    paint(planes.red, area.scaled(0.5), mask.rounded, style, colour[2]);
  }
}

}  // namespace egotrack::redaction
