#include "egotrack/follow/whereabouts.h"

#include <array>

namespace egotrack {
namespace {

constexpr double kPaceMemoryS = 0.3;  // The target's pace is a mean over about this long,
constexpr double kPaceLastsS = 1.0;   // and unseen, it is taken to keep it for about this long.
constexpr double kReachPerS = 0.6;
constexpr double kReachAtOnce = 0.75;     // In sides of its box.
constexpr double kReachPerTravel = 0.05;  // The error of camera motion.
constexpr int kEverywhereEach = 3;        // Camera motion may be wrong, so some frames ignore it.
constexpr std::array kSizes = {1.0, 0.71, 1.0, 1.41, 1.0, 0.5, 2.0};
constexpr double kMaxRegionBoxes = 64;  // A frame's region has at most this many times the area of the box sought.
constexpr double kSurpriseAtReach = 0.6;
constexpr double kSurpriseAtTwiceTheSize = 0.6;
constexpr double kSurpriseOfWideReach = 0.3;  // When it spans the picture, being within it says little.
constexpr double kSmallestBoxSide = 8;

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

Box widened(const Box& box, double across, double down) {
  return Box::around(box.centre(), box.width + 2 * across, box.height + 2 * down);
}

// One of the overlapping tiles that cover the region, each in its turn.
Box tile_of(const Box& region, cv::Size2d size, int turn) {
  const double side = std::sqrt(kMaxRegionBoxes * size.area());
  const int rows = cvCeil(region.height / side);
  const int columns = cvCeil(region.area() / rows / (side * side));
  const double width = region.width / columns, height = region.height / rows;
  const Box tile{region.left + turn % columns * width, region.top + turn / columns % rows * height, width, height};
  return intersection(widened(tile, size.width / 2, size.height / 2), region);
}

}  // namespace

Whereabouts::Whereabouts(const Box& picture, const Box& box, const FollowOptions& options)
    : picture_(picture), options_(options), expected_(box), size_(box.width, box.height) {}

void Whereabouts::advance(const Motion& motion, double seconds) {
  unseen_s_ += seconds;
  ++unseen_frames_;
  const Point carried = motion.of(expected_.centre());
  travel_ += distance(carried, expected_.centre());
  const double walked_s = options_.steer ? seconds * std::exp(-unseen_s_ / kPaceLastsS) : 0;
  const Box bounds = options_.gate ? picture_.grown(7) : picture_;  // Without the gate it cannot leave.
  expected_ = Box::around({std::clamp(carried.x + velocity_.x * walked_s, bounds.left, bounds.right()),
                           std::clamp(carried.y + velocity_.y * walked_s, bounds.top, bounds.bottom())},
                          size_.width, size_.height);
}

void Whereabouts::grow(double factor) {
  const double side = expected_.side();
  if (factor < 1 ? side > kSmallestBoxSide : side < picture_.side()) expected_ = expected_.grown(factor);
}

void Whereabouts::seen_at(const Box& box) {
  if (unseen_frames_ == 1) {
    const double per_s = 1 / (kPaceMemoryS + unseen_s_);
    velocity_.x += (box.centre().x - expected_.centre().x) * per_s;
    velocity_.y += (box.centre().y - expected_.centre().y) * per_s;
  } else {
    velocity_ = {};
  }
  expected_ = box;
  size_ = {box.width, box.height};
  unseen_s_ = travel_ = unseen_frames_ = 0;
}

double Whereabouts::reach() const {
  if (!options_.steer) return std::sqrt(size_.area()) * kReachAtOnce;
  return std::sqrt(size_.area()) * (kReachAtOnce + kReachPerS * unseen_s_) + kReachPerTravel * travel_;
}

double Whereabouts::surprise(const Box& box) const {
  if (!options_.steer) return 0;
  const double off_place = distance(box.centre(), expected_.centre()) / reach() * kSurpriseAtReach;
  const double off_size = std::abs(std::log2(box.side() / expected_.side())) * kSurpriseAtTwiceTheSize;
  const double vagueness = reach() / picture_.side() * kSurpriseOfWideReach;
  return std::min(std::hypot(off_place, off_size, vagueness), 1.0);
}

WideSearch Whereabouts::wide_search(bool in_turns) const {
  WideSearch search{.expected = expected_, .region = picture_, .size = size_, .frames_lost = unseen_frames_ - 1};
  const int turn = search.frames_lost;
  if (in_turns && options_.scale) search.size *= kSizes[turn % kSizes.size()];

  const bool everywhere = options_.steer && in_turns && turn % kEverywhereEach == kEverywhereEach - 1;
  if (!everywhere) {
    const Box sought = Box::around(expected_.centre(), search.size.width, search.size.height);
    search.region = intersection(widened(sought, reach(), reach()), picture_);
  }
  search.limit = options_.steer ? picture_ : search.region;
  if (search.region.width < std::min(search.size.width, picture_.width) / 2 ||
      search.region.height < std::min(search.size.height, picture_.height) / 2) {
    search.region = {};
  } else if (in_turns) {
    // A hash of the turn, as any regular order of tiles would keep step with that of the sizes.
    search.region = tile_of(search.region, search.size, static_cast<int>(turn * 2654435761U >> 16));
  }
  return search;
}

}  // namespace egotrack
