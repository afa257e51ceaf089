#include "egotrack/motion/optical_flow.h"

#include <array>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace egotrack {
namespace {

constexpr int kSide = 8, kArea = kSide * kSide;
constexpr int kMaxSteps = 6;
constexpr double kSettled = 0.03;         // Pixels.
constexpr float kDamping = kArea * 0.5F;  // Along an edge, or a blur, a point stays where the coarser level put it.
constexpr float kMinContrast = 1.5F;      // Grey levels, as a standard deviation.
constexpr float kMinCorrelation = 0.7F;

using Patch = std::array<float, kArea>;

// Summed by columns, an order that the compiler may vectorise.
float dot(const Patch& a, const Patch& b) {
  std::array<float, kSide> columns{};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) columns[x] += a[y * kSide + x] * b[y * kSide + x];
  }
  return std::reduce(columns.begin(), columns.end());
}

// A patch that would cross the picture's edge is moved in by this much.
Point inset(const cv::Mat& picture, Point centre) {
  constexpr double kMargin = kSide / 2.0 + 0.51;
  return {std::clamp(centre.x, kMargin, picture.cols - 1 - kMargin) - centre.x,
          std::clamp(centre.y, kMargin, picture.rows - 1 - kMargin) - centre.y};
}

bool fits(const cv::Mat& picture, Point centre) {
  constexpr double kMargin = kSide / 2.0 - 0.5;
  return centre.x >= kMargin && centre.y >= kMargin && centre.x < picture.cols - 1 - kMargin &&
         centre.y < picture.rows - 1 - kMargin;
}

// With its mean taken away.
Patch patch_at(const cv::Mat& picture, Point centre) {
  const double left = centre.x - (kSide - 1) / 2.0, top = centre.y - (kSide - 1) / 2.0;
  const int column = static_cast<int>(left), row = static_cast<int>(top);
  const auto right = static_cast<float>(left - column), down = static_cast<float>(top - row);
  std::array<float, kArea + kSide> rows;
  for (int y = 0; y <= kSide; ++y) {
    const float* pixels = picture.ptr<float>(row + y) + column;
    for (int x = 0; x < kSide; ++x) rows[y * kSide + x] = pixels[x] + right * (pixels[x + 1] - pixels[x]);
  }
  Patch patch, ones;
  ones.fill(1);
  for (int i = 0; i < kArea; ++i) patch[i] = rows[i] + down * (rows[i + kSide] - rows[i]);
  const float mean = dot(patch, ones) / kArea;
  for (float& value : patch) value -= mean;
  return patch;
}

Patch slope(const cv::Mat& picture, Point centre, Point step) {
  Patch ahead = patch_at(picture, {centre.x + step.x, centre.y + step.y});
  const Patch behind = patch_at(picture, {centre.x - step.x, centre.y - step.y});
  for (int i = 0; i < kArea; ++i) ahead[i] = (ahead[i] - behind[i]) / 2;
  return ahead;
}

// The better shift at one level. Empty if the level cannot tell.
std::optional<Point> refined_shift(const cv::Mat& before, const cv::Mat& after, Point from, Point shift) {
  if (std::min(before.cols, before.rows) < kSide + 3) return {};
  const Point moved_in = inset(before, from);
  from = {from.x + moved_in.x, from.y + moved_in.y};
  const Patch sought = patch_at(before, from);
  const float energy = dot(sought, sought);
  if (energy < kArea * kMinContrast * kMinContrast) return {};

  const Patch across = slope(before, from, {1, 0}), down = slope(before, from, {0, 1});
  const double xx = dot(across, across) + kDamping, yy = dot(down, down) + kDamping, xy = dot(across, down);
  const double determinant = xx * yy - xy * xy;
  const float sought_x = dot(sought, across), sought_y = dot(sought, down);
  for (int step = 1;; ++step) {
    const Point to{from.x + shift.x, from.y + shift.y};
    if (!fits(after, to)) return {};
    const Patch seen = patch_at(after, to);
    const double error_x = sought_x - dot(seen, across), error_y = sought_y - dot(seen, down);
    const Point move{(yy * error_x - xy * error_y) / determinant, (xx * error_y - xy * error_x) / determinant};
    shift = {shift.x + move.x, shift.y + move.y};
    if (step < kMaxSteps && std::abs(move.x) + std::abs(move.y) > kSettled) continue;
    if (dot(sought, seen) <= kMinCorrelation * std::sqrt(energy * dot(seen, seen))) return {};
    return shift;
  }
}

}  // namespace

FlowPyramid flow_pyramid(const cv::Mat& grey, int levels) {
  FlowPyramid pyramid(levels);
  grey.convertTo(pyramid[0], CV_32F);
  for (int level = 1; level < levels; ++level) cv::pyrDown(pyramid[level - 1], pyramid[level]);
  return pyramid;
}

std::optional<Flow> follow_point(const FlowPyramid& before, const FlowPyramid& after, const Flow& guess) {
  Point shift{guess.to.x - guess.from.x, guess.to.y - guess.from.y};
  for (int level = static_cast<int>(before.size()) - 1; level >= 0; --level) {
    const double step = 1 << level;
    const auto found = refined_shift(before[level], after[level], {guess.from.x / step, guess.from.y / step},
                                     {shift.x / step, shift.y / step});
    if (found) {
      shift = {found->x * step, found->y * step};
    } else if (level == 0) {
      return {};
    }
  }
  return Flow{guess.from, {guess.from.x + shift.x, guess.from.y + shift.y}};
}

}  // namespace egotrack
