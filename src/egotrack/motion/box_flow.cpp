#include "egotrack/motion/box_flow.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "egotrack/motion/optical_flow.h"
#include "egotrack/motion/resample.h"

namespace egotrack {
namespace {

constexpr double kBoxSide = 40;  // The box is looked at with this side, whatever its size.
constexpr int kMargin = 14;
constexpr int kBoxLevels = 3;
constexpr int kGrid = 6;
constexpr double kInnerShare = 0.75;  // Of the box's width and height. Its rim is mostly background.
constexpr int kMinPoints = 10;

FlowPyramid surroundings(const Picture& picture, Point centre, cv::Size size, double step) {
  const Box part = Box::around(centre, size.width * step, size.height * step).scaled(picture.scale());
  const double half_step = step * picture.scale() / 2;
  cv::Mat grey;
  cv::cvtColor(resampled(picture.bgr, {cvRound(part.left), cvRound(part.top)}, {half_step, half_step}, size * 2), grey,
               cv::COLOR_BGR2GRAY);
  cv::pyrDown(grey, grey);
  return flow_pyramid(grey, kBoxLevels);
}

double distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

}  // namespace

std::optional<double> growth_by_flow(const Picture& before, const Box& box, const Picture& after, Point centre_after) {
  const double step = box.side() / kBoxSide, width = box.width / step, height = box.height / step;
  const cv::Size size(cvCeil(width) + 2 * kMargin, cvCeil(height) + 2 * kMargin);
  const FlowPyramid first = surroundings(before, box.centre(), size, step);
  const FlowPyramid second = surroundings(after, centre_after, size, step);

  std::vector<Flow> flows;
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) {
      const Point point{(size.width - 1) / 2.0 + kInnerShare * width * ((column + 0.5) / kGrid - 0.5),
                        (size.height - 1) / 2.0 + kInnerShare * height * ((row + 0.5) / kGrid - 0.5)};
      if (const auto flow = follow_point(first, second, {point, point})) flows.push_back(*flow);
    }
  }
  if (flows.size() < kMinPoints) return {};

  std::vector<double> ratios;
  for (auto a = flows.begin(); a != flows.end(); ++a) {
    for (auto b = flows.begin(); b != a; ++b) ratios.push_back(distance(a->to, b->to) / distance(a->from, b->from));
  }
  const auto median = ratios.begin() + std::ssize(ratios) / 2;
  std::ranges::nth_element(ratios, median);
  return *median;
}

}  // namespace egotrack
