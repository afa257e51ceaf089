#include "egotrack/crowd/course.h"

#include <utility>

namespace egotrack::crowd {
namespace {

constexpr double kSpeedMemoryS = 0.5;
constexpr double kSpeedDoubtS = 0.1;  // Keeps the jitter of a first pair of boxes from passing for speed.
constexpr double kPlaceGain = 0.8;
constexpr double kSizeGain = 0.5;

// Along one axis: the start and the length.
std::pair<double, double> uncut_span(double start, double length, double expected, double limit) {
  const double margin = 0.01 * limit;
  const bool cut_before = start<margin, cut_after = start + length> limit - margin;
  if (expected <= length || cut_before == cut_after) return {start, length};
  return {cut_before ? start + length - expected : start, expected};
}

}  // namespace

Box uncut(const Box& detected, const Box& expected, const Box& picture) {
  const auto [left, width] = uncut_span(detected.left, detected.width, expected.width, picture.width);
  const auto [top, height] = uncut_span(detected.top, detected.height, expected.height, picture.height);
  return {left, top, width, height};
}

void Course::advance(const Motion& camera, double seconds) {
  const Point before = box_.centre();
  box_ = camera.of(box_);
  carried_ += std::hypot(box_.centre().x - before.x, box_.centre().y - before.y);
  velocity_ = Motion{camera.cosine, camera.sine}.of(velocity_);
  box_.left += velocity_.x * seconds;
  box_.top += velocity_.y * seconds;
  unseen_s_ += seconds;
}

void Course::correct(const Box& detected, const Box& picture) {
  const Box seen = uncut(detected, box_, picture);
  const Point expected = box_.centre(), error{seen.centre().x - expected.x, seen.centre().y - expected.y};
  const double span_s = unseen_s_ + kSpeedDoubtS + std::min(followed_s_, kSpeedMemoryS);
  velocity_ = {velocity_.x + error.x / span_s, velocity_.y + error.y / span_s};
  box_ = Box::around({expected.x + kPlaceGain * error.x, expected.y + kPlaceGain * error.y},
                     std::lerp(box_.width, seen.width, kSizeGain), std::lerp(box_.height, seen.height, kSizeGain));
  followed_s_ += std::exchange(unseen_s_, 0);
  carried_ = 0;
}

}  // namespace egotrack::crowd
