// STRUCK: a kernel SVM that learns to rank the target's box above those around it.
#include <algorithm>
#include <numbers>

#include "egotrack/follow/learners.h"
#include "egotrack/follow/struck_svm.h"
#include "egotrack/follow/within.h"
#include "egotrack/motion/resample.h"

namespace egotrack {
namespace {

// The picture is scaled so that the box always has about this side, and distances are in such working pixels.
constexpr double kWorkingSide = 32;
constexpr int kMaxWorkingSide = 96;
constexpr double kReadSide = 48;  // Frames are read with the first box this large, which leaves it room to shrink.

constexpr int kSearchRadius = 24;
constexpr int kNearGrid = 8;  // Steps of the coarse search to the box's width and height.
constexpr int kWideGrid = 5;
constexpr int kPeaks = 3;    // Of the coarse grid, which are then searched pixel by pixel.
constexpr int kChunk = 128;  // Boxes scored at once, so that their features stay in the cache.

constexpr int kTrainingRadius = 48;
constexpr int kRings = 5, kSpokes = 16;
constexpr std::array kWrongSizes = {0.65, 0.83, 1.2, 1.55};
// Now and then the best wrong places far around are samples too, or a search for a lost target would fall for them.
constexpr int kRivals = 8, kRivalsEach = 5;
constexpr double kRivalRegion = 8;  // Times the box.

constexpr double kSizeProbe = 1.08;
constexpr double kSizePull = 0.3;  // How much of the way to the best size a box goes in one frame.

// As shares of the usual score.
constexpr float kKeep = 0.25F, kLearn = 0.4F, kRegain = 0.35F;
constexpr float kRegainAnywhere = 0.85F, kRegainInPlainScenery = 0.6F;
constexpr float kClutterCost = 1.5F;      // What a wrong place's score adds to the latter.
constexpr float kFirstFrameShare = 0.6F;  // A frame that was learned scores higher than new ones will.

// A part of a picture at the scale where a box of some size has the working size.
class Window {
 public:
  // Holds `box`, moved to the nearest whole pixel, at each of `shifts`.
  Window(const Picture& picture, const Box& box, cv::Size working, cv::Rect shifts)
      : shifts_(shifts), step_{box.width / working.width, box.height / working.height} {
    const double scale = picture.scale();
    const cv::Point origin(cvRound((box.left + shifts.x * step_.x) * scale),
                           cvRound((box.top + shifts.y * step_.y) * scale));
    first_ = {origin.x / scale, origin.y / scale, box.width, box.height};
    integral_ = struck_integral(
        resampled(picture.bgr, origin, {step_.x * scale, step_.y * scale}, shifts.size() + working - cv::Size(1, 1)));
  }

  const cv::Mat& integral() const { return integral_; }

  // A place is a box's top left corner in the window.
  cv::Rect places() const { return {{}, shifts_.size()}; }
  cv::Point unshifted() const { return -shifts_.tl(); }
  Box box_at(cv::Point place) const {
    return {first_.left + place.x * step_.x, first_.top + place.y * step_.y, first_.width, first_.height};
  }

 private:
  cv::Rect shifts_;
  Point step_;
  Box first_;
  cv::Mat integral_;
};

void append_places(cv::Rect all, std::vector<cv::Point>& places) {
  for (int y = all.y; y < all.br().y; ++y) {
    for (int x = all.x; x < all.br().x; ++x) places.emplace_back(x, y);
  }
}

// The unshifted place comes first, and so wins a tie.
std::vector<cv::Point> grid_in(const Window& window, cv::Size stride) {
  const cv::Point middle = window.unshifted();
  std::vector<cv::Point> places = {middle};
  for (int y = middle.y % stride.height; y < window.places().height; y += stride.height) {
    for (int x = middle.x % stride.width; x < window.places().width; x += stride.width) {
      if (cv::Point(x, y) != middle) places.emplace_back(x, y);
    }
  }
  return places;
}

// The target's place, then rings about it as far as they are in the picture.
std::vector<cv::Point> rings_in(const Window& window, const Box& picture) {
  std::vector<cv::Point> places = {window.unshifted()};
  for (int ring = 1; ring <= kRings; ++ring) {
    const double radius = 1.0 * kTrainingRadius * ring / kRings;
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
      const double angle = (2 * spoke + ring % 2) * std::numbers::pi / kSpokes;
      const cv::Point place =
          places[0] + cv::Point(cvRound(radius * std::cos(angle)), cvRound(radius * std::sin(angle)));
      const Box box = window.box_at(place);
      if (intersection(box, picture).area() > box.area() / 3) places.push_back(place);
    }
  }
  return places;
}

struct Scored {
  cv::Point place;
  float score;
};

// The best few places that lie more than `apart` from each other.
std::vector<Scored> peaks_of(std::vector<Scored> all, cv::Size apart, int count) {
  std::vector<Scored> peaks;
  while (peaks.size() < count && !all.empty()) {
    peaks.push_back(std::ranges::max(all, {}, &Scored::score));
    const cv::Rect taken = within(apart.width, apart.height) + peaks.back().place;
    std::erase_if(all, [&](const Scored& other) { return taken.contains(other.place); });
  }
  return peaks;
}

class Struck : public Learner {
 public:
  explicit Struck(unsigned seed) : svm_(seed) {}

  int long_side(cv::Size full_size, const Box& target) const override {
    return cvCeil(std::max(full_size.width, full_size.height) * std::min(kReadSide / target.side(), 1.0));
  }

  Thresholds thresholds(float usual) const override {
    return {kKeep * usual, kLearn * usual, kRegain * usual,
            std::min(kRegainAnywhere * usual, kRegainInPlainScenery * usual + kClutterCost * clutter_)};
  }

  float start(const View& view, const Box& target) override {
    const auto working = [&](double side) {
      return std::clamp(cvRound(side * kWorkingSide / target.side()), kMinLayoutSide, kMaxWorkingSide);
    };
    layout_.emplace(cv::Size(working(target.width), working(target.height)));
    for (int pass = 0; pass < 2; ++pass) learn(view, {.box = target});  // As the authors' program does.
    return kFirstFrameShare * best_close_to(view, target, 0).score;
  }

  Place search_near(const View& view, const Box& expected) override {
    const Window window = window_at(view, expected, within(kSearchRadius));
    std::vector<cv::Point> grid = grid_in(window, stride_for(kNearGrid));
    std::erase_if(grid, [&](cv::Point place) { return cv::norm(place - window.unshifted()) > kSearchRadius; });
    return best_about_peaks(window, scored(window, grid), stride_for(kNearGrid));
  }

  Place search_wide(const View& view, const WideSearch& search) override {
    if (search.region.empty()) return {};
    const Window window = window_over(view, search.region, search.size);
    const std::vector<Scored> grid = scored(window, grid_in(window, stride_for(kWideGrid)));
    // The best place may be the target, but the next cannot, unless it is a part of one sought at too small a size.
    const std::vector<Scored> peaks = peaks_of(grid, layout_->box, 2);
    if (peaks.size() == 2 && search.size.width > 0.9 * search.expected.width)
      clutter_ = std::max(clutter_, peaks[1].score);
    return best_about_peaks(window, grid, stride_for(kWideGrid));
  }

  Place with_best_size(const View& view, Place place, bool afresh) override {
    if (afresh) {
      for (const double factor : {1.19, 1.09}) {
        place = std::ranges::max({place, best_close_to(view, place.box.grown(factor), 2),
                                  best_close_to(view, place.box.grown(1 / factor), 2)},
                                 {}, &Place::score);
      }
    } else {
      const double larger = best_close_to(view, place.box.grown(kSizeProbe), 1).score;
      const double smaller = best_close_to(view, place.box.grown(1 / kSizeProbe), 1).score;
      const double top_of_parabola = (larger - smaller) / 2 / std::max(2 * place.score - larger - smaller, 0.02);
      place.box = place.box.grown(std::pow(kSizeProbe, kSizePull * std::clamp(top_of_parabola, -1.0, 1.0)));
    }
    return place;
  }

  void learn(const View& view, const Place& place) override {
    Pattern pattern{Samples(1 + kRings * kSpokes + kWrongSizes.size() + kRivals)};
    const Window rings = window_at(view, place.box, within(kTrainingRadius));
    const auto add = [&](const Window& window, const std::vector<cv::Point>& places) {
      append_features(window.integral(), *layout_, places, pattern.samples);
      for (const cv::Point at : places)
        pattern.losses.push_back(1 - iou(window.box_at(at), rings.box_at(rings.unshifted())));
    };
    add(rings, rings_in(rings, view.picture.whole()));
    for (const double factor : kWrongSizes) add(window_at(view, place.box.grown(factor), within(0)), {{0, 0}});
    if (frames_learned_++ % kRivalsEach == 1) {
      const Box region = intersection(place.box.grown(kRivalRegion), view.picture.whole());
      const Window far = window_over(view, region, {place.box.width, place.box.height});
      std::vector<cv::Point> grid = grid_in(far, stride_for(kWideGrid));
      std::erase_if(grid, [&](cv::Point at) { return iou(far.box_at(at), place.box) > 0; });
      clutter_ = 0;
      for (const Scored& rival : peaks_of(scored(far, grid), stride_for(2), kRivals)) {
        add(far, {rival.place});
        clutter_ = std::max(clutter_, rival.score);
      }
    }
    svm_.learn(std::move(pattern));
  }

  int support_vectors() const override { return static_cast<int>(svm_.supports().size()); }

 private:
  Window window_at(const View& view, const Box& box, cv::Rect shifts) const {
    return {view.picture, box, layout_->box, shifts};
  }

  // A box may stand a fifth outside the region, as one that comes into the picture does.
  Window window_over(const View& view, const Box& region, cv::Size2d size) const {
    const auto reach = [](double boxes, int working) { return cvCeil(std::max(boxes - 0.6, 0.0) / 2 * working); };
    return window_at(view, Box::around(region.centre(), size.width, size.height),
                     within(reach(region.width / size.width, layout_->box.width),
                            reach(region.height / size.height, layout_->box.height)));
  }

  cv::Size stride_for(double steps) const {
    return {cvRound(layout_->box.width / steps), cvRound(layout_->box.height / steps)};
  }

  std::vector<Scored> scored(const Window& window, std::span<const cv::Point> places) {
    std::vector<Scored> all;
    while (all.size() < places.size()) {
      candidates_.count = 0;
      append_features(window.integral(), *layout_,
                      places.subspan(all.size(), std::min<std::size_t>(kChunk, places.size() - all.size())),
                      candidates_);
      for (const float score : svm_.scores(candidates_)) all.push_back({places[all.size()], score});
    }
    return all;
  }

  Place best_of(const Window& window, std::span<const cv::Point> places) {
    const Scored best = std::ranges::max(scored(window, places), {}, &Scored::score);
    return {.box = window.box_at(best.place), .score = best.score};
  }

  Place best_close_to(const View& view, const Box& box, int radius) {
    const Window window = window_at(view, box, within(radius));
    return best_of(window, grid_in(window, {1, 1}));
  }

  Place best_about_peaks(const Window& window, const std::vector<Scored>& grid, cv::Size stride) {
    const std::vector<Scored> peaks = peaks_of(grid, stride, kPeaks);
    std::vector<cv::Point> fine = {peaks.front().place};
    for (const Scored& peak : peaks)
      append_places((within(stride.width / 2, stride.height / 2) + peak.place) & window.places(), fine);
    return best_of(window, fine);
  }

  StruckSvm svm_;
  std::optional<FeatureLayout> layout_;
  Samples candidates_{kChunk};
  int frames_learned_ = 0;
  float clutter_ = 0;  // The highest score of a wrong place, among the last rivals and in the searches since.
};

}  // namespace

std::unique_ptr<Learner> make_struck(const LearnerSetup& setup) { return std::make_unique<Struck>(setup.seed); }

}  // namespace egotrack
