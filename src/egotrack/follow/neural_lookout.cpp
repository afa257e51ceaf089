#include "egotrack/follow/neural_lookout.h"

#include <array>

namespace egotrack {
namespace {

constexpr Pace kSweep{0.25, 3}, kPatientSweep{0.5, 6}, kSweepAnywhere{0.8, 9};
constexpr double kLongLostS = 10, kDismissedS = 1, kCoverDismissedS = 6, kSizeLastsS = 1.5;
constexpr double kSamePlaceIou = 0.55, kSameCoverIou = 0.3, kTouchingCover = 0.2;
constexpr double kUsualShare = 0.3;  // Of the picture's side: the height of a target whose size is unknown.
constexpr double kMinDetectorSide = 224, kMaxDetectorSide = 320;  // For a whole picture. Small targets take tiles.
constexpr double kMaxTileSide = 384;
constexpr int kCloserEach = 3;  // Some sweeps are for a target that has shrunk.
constexpr float kMinDetectorScore = 0.25F, kMinVitConfidence = 0.35F;
constexpr double kMaxSizeChange = 3.5;
constexpr double kScanSides = 2.5;  // What one call of VitTrack covers well.
constexpr std::array kScanSizes{1.0, 0.6, 1.0, 1.7, 1.0};

// One of the tiles of at most that side which cover the region. The turns are shuffled, as any regular order of tiles
// would keep step with that of the sizes.
Box tile_of(const Box& region, double side, unsigned count) {
  const int turn = count * 2654435761U >> 16;
  const int columns = cvCeil(region.width / side), rows = cvCeil(region.height / side);
  const double width = region.width / columns, height = region.height / rows;
  return {region.left + turn % columns * width, region.top + turn / columns % rows * height, width, height};
}

}  // namespace

void Lookout::advance(const View& view) {
  std::erase_if(dismissed_, [&](const Dismissed& one) { return one.until_s <= view.elapsed_s; });
  for (Dismissed& one : dismissed_) one.box = view.motion.of(one.box);
}

void Lookout::dismiss(const View& view, const Box& box) { dismissed_.push_back({box, view.elapsed_s + kDismissedS}); }

// That person may turn and look like the target from behind. The target itself would come out smaller, as it is further
// away.
void Lookout::dismiss_if_cover(const View& view, const Box& box, const Box& expected) {
  constexpr double kNearer = 1.2, kHidden = 0.25;
  const double least_height = kNearer * expected.height;
  if (box.height >= least_height && intersection(box, expected).area() > kHidden * expected.area())
    dismissed_.push_back({box, view.elapsed_s + kCoverDismissedS, least_height});
}

std::vector<Detection> Lookout::without_dismissed(std::vector<Detection> found) {
  std::erase_if(found, [&](const Detection& one) {
    bool same = false;
    for (Dismissed& old : dismissed_) {
      const double least_iou = old.is_cover() ? kSameCoverIou : kSamePlaceIou;
      if (iou(old.box, one.box) <= least_iou || one.box.height < old.least_height) continue;
      old.box = one.box;
      same = true;
    }
    return same;
  });
  return found;
}

std::vector<Detection> Lookout::detect(const View& view, const Box& region, double height, const Box& expected) {
  const Box whole = view.picture.whole();
  const double long_side = std::max(whole.width, whole.height), needed = senses_->smallest_height() / height;
  const double scale = std::max(std::clamp(2 * needed, kMinDetectorSide / long_side, kMaxDetectorSide / long_side),
                                std::min(needed, 2 * view.picture.scale()));
  const double side = kMaxTileSide / scale;
  Box tile = tile_of(region, side, sweeps_);
  if (sweeps_ % 2 == 0) {  // Every other tile lies where the target is expected.
    tile.left = std::clamp(expected.centre().x - tile.width / 2, region.left,
                           std::max(region.right() - tile.width, region.left));
    tile.top = std::clamp(expected.centre().y - tile.height / 2, region.top,
                          std::max(region.bottom() - tile.height, region.top));
  }
  const Box searched = intersection(Box::around(tile.centre(), tile.width + height / 2, tile.height + height), region);
  std::vector<Detection> found = senses_->detect(view.picture, searched, scale);
  std::erase_if(found, [&](const Detection& one) {
    return one.score < kMinDetectorScore || one.box.height * kMaxSizeChange < height;
  });
  // Only the first few are examined: the near ones, of the right size, that are surely people.
  std::ranges::stable_sort(found, {}, [&](const Detection& one) {
    return std::hypot(one.box.centre().x - expected.centre().x, one.box.centre().y - expected.centre().y) /
               whole.side() +
           std::abs(std::log(one.box.height / expected.height)) - one.score / 2;
  });
  return found;
}

std::vector<Detection> Lookout::sweep(const View& view, const WideSearch& search, double lost_s) {
  if (!sweeping_.take_turn(view, lost_s > kLongLostS ? kPatientSweep : kSweep)) return {};
  // The head's motion may have been misjudged, or the target may have outrun it.
  const Box region = sweeping_anywhere_.take_turn(view, kSweepAnywhere) ? search.limit : search.region;
  if (region.empty()) return {};
  double height = search.size.height;
  // In time the last size says nothing, and the sweep sees all that it can at its usual cost.
  if (lost_s > kSizeLastsS) height = std::min(height, kUsualShare * view.picture.whole().side());
  if (++sweeps_ % kCloserEach == 0) height /= 2;
  return without_dismissed(detect(view, region, height, search.expected));
}

std::vector<Detection> Lookout::census(const View& view, const Box& target) {
  const double side = kMaxDetectorSide / senses_->smallest_height() * target.height;
  const Box region = intersection(Box::around(target.centre(), side, side), view.picture.whole());
  return region.empty() ? std::vector<Detection>{} : detect(view, region, target.height, target);
}

std::vector<Detection> Lookout::glance(const View& view, const Box& expected, const VitTrack::Pattern& pattern) {
  const auto [box, confidence] = vit_->find(view.picture, pattern, expected);
  const Box visible = intersection(box, view.picture.whole());
  if (confidence < kMinVitConfidence || visible.area() < box.area() / 2) return {};
  // VitTrack would find a part of a cover, of the target's size.
  const auto hides_it = [&](const Dismissed& one) {
    return one.is_cover() && intersection(one.box, visible).area() > kTouchingCover * visible.area();
  };
  if (std::ranges::any_of(dismissed_, hides_it)) return {};
  return without_dismissed({{.box = visible, .score = confidence}});
}

std::vector<Detection> Lookout::scan(const View& view, const WideSearch& search, const VitTrack::Pattern& pattern) {
  const int turn = scans_++;
  const Box region = turn % 2 == 0 && !search.region.empty() ? search.region : search.limit;
  if (region.empty()) return {};
  const cv::Size2d size = search.size * kScanSizes[turn % kScanSizes.size()];
  const Box tile = tile_of(region, kScanSides * std::sqrt(size.area()), turn);
  return glance(view, Box::around(tile.centre(), size.width, size.height), pattern);
}

}  // namespace egotrack
