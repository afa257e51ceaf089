#include "egotrack/motion/box_flow.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/motion.h"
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
constexpr double kTogether = 1;     // In pixels of that look. Points that moved this alike are of one thing.
constexpr double kSureShare = 0.5;  // Of the grid's points.

// A box and its margin, in the grey of one picture.
struct Surroundings {
  Surroundings(const Picture& picture, Point centre, cv::Size size, double step) {
    const Box part = Box::around(centre, size.width * step, size.height * step).scaled(picture.scale());
    const cv::Point corner(cvRound(part.left), cvRound(part.top));
    const double half_step = step * picture.scale() / 2;
    cv::Mat grey;
    cv::cvtColor(resampled(picture.bgr, corner, {half_step, half_step}, size * 2), grey, cv::COLOR_BGR2GRAY);
    cv::pyrDown(grey, grey);
    levels = flow_pyramid(grey, kBoxLevels);
    origin = {corner.x / picture.scale(), corner.y / picture.scale()};
  }

  FlowPyramid levels;
  Point origin;  // In full-size pixels.
};

// The points of a grid over the box that could be followed.
struct GridFlows {
  std::vector<Flow> flows;  // In pixels of the two looks,
  Motion first, second;     // which these take to full-size pixels.
};

GridFlows flows_in(const Picture& before, const Box& box, const Picture& after, Point centre_after) {
  const double step = box.side() / kBoxSide, width = box.width / step, height = box.height / step;
  const cv::Size size(cvCeil(width) + 2 * kMargin, cvCeil(height) + 2 * kMargin);
  const Surroundings first(before, box.centre(), size, step), second(after, centre_after, size, step);

  std::vector<Flow> flows;
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) {
      const Point point{(size.width - 1) / 2.0 + kInnerShare * width * ((column + 0.5) / kGrid - 0.5),
                        (size.height - 1) / 2.0 + kInnerShare * height * ((row + 0.5) / kGrid - 0.5)};
      if (const auto flow = follow_point(first.levels, second.levels, {point, point})) flows.push_back(*flow);
    }
  }
  return {std::move(flows), {step, 0, first.origin}, {step, 0, second.origin}};
}

double distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

std::optional<double> growth_by_flow(const Picture& before, const Box& box, const Picture& after, Point centre_after) {
  const std::vector<Flow> flows = flows_in(before, box, after, centre_after).flows;
  if (flows.size() < kMinPoints) return {};
  std::vector<double> ratios;
  for (auto a = flows.begin(); a != flows.end(); ++a) {
    for (auto b = flows.begin(); b != a; ++b) ratios.push_back(distance(a->to, b->to) / distance(a->from, b->from));
  }
  return median(std::move(ratios));
}

std::optional<Box> moved_by_flow(const Picture& before, const Box& box, const Picture& after, Point centre_after) {
  auto [flows, first, second] = flows_in(before, box, after, centre_after);
  if (flows.empty()) return {};
  for (Flow& flow : flows) flow = {first.of(flow.from), second.of(flow.to)};
  std::vector<double> across, down;
  for (const auto& [from, to] : flows) {
    across.push_back(to.x - from.x);
    down.push_back(to.y - from.y);
  }
  const Motion shift{.shift = {median(across), median(down)}};
  const auto together = std::ranges::count_if(flows, [&](const Flow& flow) {
    return distance(shift.of(flow.from), flow.to) < kTogether * box.side() / kBoxSide;
  });
  if (together < kSureShare * kGrid * kGrid) return {};
  return shift.of(box);
}

}  // namespace egotrack
