#include "egotrack/motion/camera_motion.h"

#include <opencv2/imgproc.hpp>
#include <span>

namespace egotrack {
namespace {

constexpr int kLevels = 3;
constexpr int kGridStep = 16;                            // Between the points followed, in pixels of the largest level.
constexpr double kReachAcross = 0.68, kReachDown = 0.4;  // The greatest shift, as a share of the picture.
constexpr int kMaxGuesses = 3;
constexpr int kMinAgreeing = 6;
constexpr int kTrials = 40;

// For every shift, how surely the patterns agree: their product, over the root of the area that they share.
// The middle of the map stands for no shift.
cv::Mat agreement_by_shift(const cv::Mat& before, const cv::Mat& after) {
  const int reach_x = cvRound(kReachAcross * before.cols), reach_y = cvRound(kReachDown * before.rows);
  cv::Mat padded, map;
  cv::copyMakeBorder(after, padded, reach_y, reach_y, reach_x, reach_x, cv::BORDER_CONSTANT);
  cv::matchTemplate(padded, before, map, cv::TM_CCORR);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) {
      const int shared = (before.cols - std::abs(x - reach_x)) * (before.rows - std::abs(y - reach_y));
      map.at<float>(y, x) /= std::sqrt(static_cast<float>(std::max(shared, 1)));
    }
  }
  return map;
}

// The best shift that is left in the map, in pixels of the largest level.
Point take_best_shift(cv::Mat& map) {
  cv::Point best;
  cv::minMaxLoc(map, nullptr, nullptr, nullptr, &best);
  map(cv::Rect(best.x - 2, best.y - 2, 5, 5) & cv::Rect({}, map.size())) = 0;
  constexpr double kStep = 1 << (kLevels - 1);
  return {(best.x - (map.cols - 1) / 2.0) * kStep, (best.y - (map.rows - 1) / 2.0) * kStep};
}

// The points of a grid over what both pictures show, if the shift is right.
std::vector<Flow> grid_of_guesses(cv::Size size, Point shift) {
  constexpr double kMargin = 6;
  const double width = size.width - std::abs(shift.x) - 2 * kMargin;
  const double height = size.height - std::abs(shift.y) - 2 * kMargin;
  const int columns = cvCeil(width / kGridStep), rows = cvCeil(height / kGridStep);
  std::vector<Flow> guesses;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Point from{std::max(-shift.x, 0.0) + kMargin + (column + 0.5) * width / columns,
                       std::max(-shift.y, 0.0) + kMargin + (row + 0.5) * height / rows};
      guesses.push_back({from, {from.x + shift.x, from.y + shift.y}});
    }
  }
  return guesses;
}

// By least squares, from two or more distinct points.
Motion fitted(std::span<const Flow> flows) {
  const auto count = static_cast<double>(flows.size());
  Point from, to;
  for (const Flow& flow : flows) {
    from = {from.x + flow.from.x / count, from.y + flow.from.y / count};
    to = {to.x + flow.to.x / count, to.y + flow.to.y / count};
  }
  double along = 0, across = 0, spread = 0;
  for (const Flow& flow : flows) {
    const Point a{flow.from.x - from.x, flow.from.y - from.y}, b{flow.to.x - to.x, flow.to.y - to.y};
    along += a.x * b.x + a.y * b.y;
    across += a.x * b.y - a.y * b.x;
    spread += a.x * a.x + a.y * a.y;
  }
  const Motion turn{along / spread, across / spread};
  const Point turned = turn.of(from);
  return {turn.cosine, turn.sine, {to.x - turned.x, to.y - turned.y}};
}

// Blur and the lens's distortion both grow with the speed of a turn, and so does the tolerance.
bool agrees(const Flow& flow, const Motion& motion) {
  const Point expected = motion.of(flow.from);
  const auto squared_distance = [](Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); };
  return squared_distance(expected, flow.to) < 0.35 * 0.35 + 0.05 * 0.05 * squared_distance(expected, flow.from);
}

// The largest set of flows that one motion explains, by RANSAC.
std::vector<Flow> consensus(std::vector<Flow> flows) {
  const int count = static_cast<int>(flows.size());
  if (count < kMinAgreeing) return {};
  cv::RNG random;  // Always starts alike.
  Motion best;
  std::ptrdiff_t most = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const int first = random.uniform(0, count), second = (first + random.uniform(1, count)) % count;
    const Motion motion = fitted(std::array{flows[first], flows[second]});
    if (std::abs(motion.zoom() - 1) > 0.2) continue;
    const auto agreeing = std::ranges::count_if(flows, [&](const Flow& flow) { return agrees(flow, motion); });
    if (agreeing > most) most = agreeing, best = motion;
  }
  std::erase_if(flows, [&](const Flow& flow) { return !agrees(flow, best); });
  return flows;
}

}  // namespace

MotionPicture::MotionPicture(const Picture& picture) : full_size(picture.full_size) {
  const double scale = static_cast<double>(kMotionLongSide) / std::max(full_size.width, full_size.height);
  cv::Mat small, grey;
  cv::resize(picture.bgr, small,
             {std::max(cvRound(full_size.width * scale), 1), std::max(cvRound(full_size.height * scale), 1)});
  cv::cvtColor(small, grey, cv::COLOR_BGR2GRAY);
  cv::pyrDown(grey, grey);
  levels = flow_pyramid(grey, kLevels);

  // Each part of the picture gets an equal vote, or a striped shirt would outvote a room.
  cv::blur(levels.back(), pattern, {5, 5});
  cv::subtract(levels.back(), pattern, pattern);
  for (float& value : std::span(pattern.ptr<float>(), pattern.total())) value /= std::abs(value) + 2;
}

Motion camera_motion(const MotionPicture& before, const MotionPicture& after) {
  if (before.full_size != after.full_size) return {};
  cv::Mat shifts = agreement_by_shift(before.pattern, after.pattern);
  std::vector<Flow> background;
  for (int attempt = 0; attempt < kMaxGuesses; ++attempt) {
    const std::vector<Flow> guesses = grid_of_guesses(before.levels[0].size(), take_best_shift(shifts));
    std::vector<Flow> flows;
    for (const Flow& guess : guesses) {
      if (const auto flow = follow_point(before.levels, after.levels, guess)) flows.push_back(*flow);
    }
    flows = consensus(std::move(flows));
    if (flows.size() > background.size()) background = std::move(flows);
    if (2 * background.size() > guesses.size()) break;
  }
  if (background.size() < kMinAgreeing) return {};

  const double step = 2.0 * std::max(before.full_size.width, before.full_size.height) / kMotionLongSide;
  const Motion full_from_level{step, 0, {step / 4, step / 4}};
  return full_from_level.inverse().then(fitted(background)).then(full_from_level);
}

}  // namespace egotrack
