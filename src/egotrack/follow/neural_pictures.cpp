#include "egotrack/follow/neural_pictures.h"

#include <opencv2/imgproc.hpp>

namespace egotrack {
namespace {

constexpr double kHighlightShare = 0.02;  // Lamps and windows are brighter than this part of the picture.
constexpr double kWellLit = 160, kMaxGain = 6;
constexpr double kEdgeMargin = 0.04;    // A box this near the edge, in its own lengths, is taken to be cut by it.
constexpr double kUnseenShrink = 0.97;  // Or a box at the edge could never become smaller.

}  // namespace

Picture well_exposed(const Picture& picture) {
  cv::Mat sample;
  cv::resize(picture.bgr, sample, {32, 24}, 0, 0, cv::INTER_NEAREST);
  cv::Matx33f gains = cv::Matx33f::eye();
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat plane;
    cv::extractChannel(sample, plane, channel);
    std::vector<uchar> values = plane.reshape(1, 1);
    const auto highlight = values.end() - cvRound(kHighlightShare * values.size());
    std::ranges::nth_element(values, highlight);
    gains(channel, channel) = kWellLit / std::clamp<double>(*highlight, kWellLit / kMaxGain, kWellLit);
  }
  if (gains == cv::Matx33f::eye()) return picture;
  Picture lit{.full_size = picture.full_size};
  cv::transform(picture.bgr, lit.bgr, gains);
  return lit;
}

Box uncut(const Box& seen, const Box& expected, const Picture& picture) {
  const auto extend = [](double& start, double& length, double expected_length, double limit) {
    const double margin = kEdgeMargin * expected_length, missing = kUnseenShrink * expected_length - length;
    const bool cut_before = start<margin, cut_after = start + length> limit - margin;
    if (missing <= 0 || cut_before == cut_after) return;
    if (cut_before) start -= missing;
    length += missing;
  };
  Box box = seen;
  extend(box.left, box.width, expected.width, picture.full_size.width);
  extend(box.top, box.height, expected.height, picture.full_size.height);
  return box;
}

}  // namespace egotrack
