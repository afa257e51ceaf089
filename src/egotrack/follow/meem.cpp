// Zhang, Ma and Sclaroff's MEEM: an online SVM, which is restored from its own snapshots when it has gone astray.
// docs/meem.md lists where this departs from their paper.
#include <algorithm>
#include <opencv2/core.hpp>

#include "egotrack/follow/learners.h"
#include "egotrack/follow/meem_experts.h"
#include "egotrack/follow/within.h"

namespace egotrack {
namespace meem {
namespace {

constexpr double kTargetPixels = 48;  // The side at which frames show the target: four pixels to a cell.
constexpr int kLeastLongSide = 320;
constexpr int kSearchCells = 12, kFirstSearchCells = 60;  // On every side of the box.
constexpr int kSampleStep = 2;                            // Cells between the samples of a frame.
constexpr double kPositiveOverlap = 0.9, kNegativeOverlap = 0.5;
constexpr float kFailureScore = -0.7F;  // A frame with no better place changes neither the box nor the model.
constexpr int kFramesPerSnapshot = 50, kYoungFrames = 10;
constexpr double kWrongSize = 1.5, kSizeStep = 1.1, kFreshSizeStep = 1.15;
constexpr float kSizePull = 0.3F;  // In steps a frame, for each unit by which the larger box outscores the smaller.

// Every `step`th place of a map, in line with the target's, labelled by its overlap with that.
std::vector<Sample> samples_of(const CellMap& map, cv::Point target, int step) {
  std::vector<Sample> samples;
  for (int y = target.y % step; y < map.places().height; y += step) {
    for (int x = target.x % step; x < map.places().width; x += step) {
      const double overlap = iou(map.box_at(cv::Point(x, y)), map.box_at(target));
      if (overlap > kPositiveOverlap) samples.push_back({map.sample_at({x, y}), 1});
      if (overlap <= kNegativeOverlap) samples.push_back({map.sample_at({x, y}), -1, 1 - 2 * overlap});
    }
  }
  return samples;
}

class Meem : public Learner {
 public:
  int long_side(cv::Size full_size, const Box& target) const override {
    const int full = std::max(full_size.width, full_size.height);
    return std::max(cvRound(full * std::min(kTargetPixels / target.side(), 1.0)), kLeastLongSide);
  }

  // Training puts the target at 1 and its background at -1 in any video, so these need not follow the usual score.
  Thresholds thresholds(float /*usual_score*/) const override {
    Thresholds bars{.keep = -0.6F, .learn = -0.4F, .regain = -0.5F, .regain_anywhere = -0.15F};
    // A model of one or two frames knows a single pose, and scores the next step of a walk as low as a stranger.
    if (frames_learned_ < kYoungFrames) bars.keep = bars.learn = kFailureScore;
    return bars;
  }

  float start(const View& view, const Box& target) override {
    palette_ = palette_of(view.picture);
    shape_ = template_of(target);
    const cv::Rect places =
        (places_in(view.picture.whole(), target) & within(kFirstSearchCells)) | within(kSearchCells);
    const CellMap map = map_of(view, target, places);
    std::vector<Sample> samples = samples_of(map, -places.tl(), std::max(cvRound(reach() / 2), 1));
    for (Sample& sample : samples) sample.weight = 1;
    train(view, target, map, std::move(samples));
    experts_.take_snapshot();
    return 1;  // The margin, on which training puts the target.
  }

  Place search_near(const View& view, const Box& expected) override {
    const CellMap map = map_of(view, expected, within(kSearchCells));
    const auto [place, score] = experts_.consult(map, reach());
    return {score > kFailureScore ? map.box_at(place) : expected, score};
  }

  Place search_wide(const View& view, const WideSearch& search) override {
    if (search.region.empty()) return {.score = -1};
    const Box box = Box::around(search.region.centre(), search.size.width, search.size.height);
    return best_in(view, box, places_in(search.region, box) | within(1));
  }

  Place with_best_size(const View& view, Place place, bool afresh) override {
    if (place.score <= kFailureScore) return place;
    const double step = afresh ? kFreshSizeStep : kSizeStep;
    const Place smaller = best_in(view, place.box.grown(1 / step), within(1));
    const Place larger = best_in(view, place.box.grown(step), within(1));
    if (afresh) return std::ranges::max({place, smaller, larger}, {}, &Place::score);
    place.box = place.box.grown(std::pow(step, std::clamp(kSizePull * (larger.score - smaller.score), -0.5F, 0.5F)));
    return place;
  }

  void learn(const View& view, const Place& place) override {
    if (place.score <= kFailureScore) return;
    if (++frames_learned_ % kFramesPerSnapshot == 0) experts_.take_snapshot();
    const CellMap map = map_of(view, place.box, within(kSearchCells));
    std::vector<Sample> samples = samples_of(map, {kSearchCells, kSearchCells}, kSampleStep);
    if (place.score > 1 && is_known(samples, map.runs())) return;
    train(view, place.box, map, std::move(samples));
  }

  int support_vectors() const override { return experts_.live().prototypes().size(); }

 private:
  double reach() const { return std::min(shape_.width, shape_.height) / 2.0; }

  CellMap map_of(const View& view, const Box& box, cv::Rect places) const {
    return {view.picture, palette_, box, shape_, places};
  }

  // The places, counted from that of `box`, at which it lies within `region`. Empty if it does not fit.
  cv::Rect places_in(const Box& region, const Box& box) const {
    const double across = shape_.width / box.width, down = shape_.height / box.height;
    return {cvRound((region.left - box.left) * across), cvRound((region.top - box.top) * down),
            std::max(cvRound((region.width - box.width) * across), 0) + 1,
            std::max(cvRound((region.height - box.height) * down), 0) + 1};
  }

  // The live expert has learned the target's last moments, half hidden or blurred, so all of them have a say. Their
  // mean score is that of their mean weights, which costs one pass.
  Place best_in(const View& view, const Box& box, cv::Rect places) const {
    std::vector<float> weights(experts_.live().weights().size());
    float bias = 0;
    const float share = 1.0F / experts_.size();
    for (int expert = 0; expert < experts_.size(); ++expert) {
      cv::scaleAdd(cv::_InputArray(experts_[expert].weights().data(), weights.size()), share, weights, weights);
      bias += share * experts_[expert].bias();
    }
    const CellMap map = map_of(view, box, places);
    const cv::Mat1f scores = map.scores(weights, bias);
    cv::Point best;
    cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
    return {map.box_at(refined(scores, best)), scores(best)};
  }

  // The target at two wrong sizes joins the negatives, without which the score would not tell sizes apart.
  void train(const View& view, const Box& target, const CellMap& map, std::vector<Sample> samples) {
    const auto sized = [&](double factor) {
      return map_of(view, target.grown(factor), within(0)).codes_with_stride(map.runs().stride);
    };
    const cv::Mat1f too_small = sized(1 / kWrongSize), too_large = sized(kWrongSize);
    samples.push_back({too_small[0], -1});
    samples.push_back({too_large[0], -1});
    experts_.live().train(samples, map.runs());
  }

  // The authors' test of an easy frame: the target is beyond the margin, and nothing else is.
  bool is_known(std::span<const Sample> samples, Runs runs) const {
    return std::ranges::equal(samples, experts_.live().scores(samples, runs),
                              [](const Sample& sample, float score) { return (score > 1) == (sample.label > 0); });
  }

  Palette palette_ = Palette::colour;
  cv::Size shape_;
  Experts experts_;
  int frames_learned_ = 0;
};

}  // namespace
}  // namespace meem

std::unique_ptr<Learner> make_meem(const LearnerSetup& /*setup*/) { return std::make_unique<meem::Meem>(); }

}  // namespace egotrack
