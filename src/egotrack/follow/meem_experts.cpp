#include "egotrack/follow/meem_experts.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace egotrack::meem {
namespace {

constexpr double kPriorSigma = 15;  // Cells.
constexpr double kPeakShare = 0.9;  // Of the way from the least likely place to the most likely.
constexpr double kEntropyWeight = 10;
constexpr int kRememberedFrames = 5;
constexpr double kLeastLikelihood = 1e-300;

using Points = std::vector<cv::Point2d>;

// The normal distribution function of each score, times a prior that favours the middle and sums to 1.
cv::Mat1d likelihoods(const cv::Mat1f& scores) {
  const cv::Mat1d down = cv::getGaussianKernel(scores.rows, kPriorSigma);
  const cv::Mat1d across = cv::getGaussianKernel(scores.cols, kPriorSigma);
  cv::Mat1d likely(scores.size());
  for (int y = 0; y < scores.rows; ++y) {
    for (int x = 0; x < scores.cols; ++x) {
      const double on_target = std::erfc(-scores(y, x) / std::numbers::sqrt2_v<float>) / 2;
      likely(y, x) = std::max(on_target * down(y) * across(x), kLeastLikelihood);
    }
  }
  return likely;
}

Points peaks_of(const cv::Mat1d& likely, double reach) {
  double least = 0, most = 0;
  cv::minMaxLoc(likely, &least, &most);
  const int half = cvRound(reach) / 2;
  Points peaks;
  for (int y = 0; y < likely.rows; ++y) {
    for (int x = 0; x < likely.cols; ++x) {
      if (likely(y, x) < std::lerp(least, most, kPeakShare)) continue;
      const cv::Rect around = cv::Rect(x - half, y - half, 2 * half + 1, 2 * half + 1) & cv::Rect({}, likely.size());
      if (likely(y, x) == cv::norm(likely(around), cv::NORM_INF)) peaks.emplace_back(x, y);
    }
  }
  return peaks;
}

// While the closest two are within reach, their midpoint takes their place.
Points merged(Points points, double reach) {
  while (true) {
    double closest = reach;
    int kept = 0, other = 0;
    for (int second = 0; second < std::ssize(points); ++second) {
      for (int first = 0; first < second; ++first) {
        const double distance = cv::norm(points[first] - points[second]);
        if (distance < closest) closest = distance, kept = first, other = second;
      }
    }
    if (other == 0) return points;
    points[kept] = (points[kept] + points[other]) / 2;
    points.erase(points.begin() + other);
  }
}

// The places that any expert thinks of, as this one sees them.
std::vector<cv::Point> hypotheses(Points pool, const Points& own_peaks, double reach) {
  for (const cv::Point2d& peak : own_peaks) {
    const auto near = std::ranges::find_if(pool, [&](cv::Point2d point) { return cv::norm(point - peak) < reach; });
    if (near != pool.end()) *near = peak;
  }
  std::vector<cv::Point> cells;
  for (const cv::Point cell : pool) {
    if (std::ranges::find(cells, cell) == cells.end()) cells.push_back(cell);
  }
  return cells;
}

// Each hypothesis says that its place is the target and the others are not. They differ only in that place's odds.
double clarity_of(const cv::Mat1d& likely, std::span<const cv::Point> places) {
  double log_of_none = 0, sum = 0;
  std::vector<double> odds;
  for (const cv::Point place : places) {
    const double off_target = (1 - likely(place)) / likely.total();
    log_of_none += std::log(off_target);
    sum += odds.emplace_back(likely(place) / off_target);
  }
  double entropy = 0;
  for (const double one : odds) entropy -= one / sum * std::log(one / sum);
  return log_of_none + std::log(std::ranges::max(odds)) - kEntropyWeight * entropy;
}

}  // namespace

Opinions opinions_on(std::span<const cv::Mat1f> scores, double reach) {
  std::vector<cv::Mat1d> likely;
  std::vector<Points> peaks;
  Points pool, answers;
  for (const cv::Mat1f& map : scores) {
    peaks.push_back(peaks_of(likely.emplace_back(likelihoods(map)), reach));
    pool.insert(pool.end(), peaks.back().begin(), peaks.back().end());
    answers.push_back(std::ranges::max(peaks.back(), {}, [&](cv::Point peak) { return likely.back()(peak); }));
  }
  pool = merged(pool, reach);
  Opinions opinions{.disagree = merged(answers, reach).size() > 1};
  for (std::size_t expert = 0; expert < scores.size(); ++expert) {
    opinions.of_experts.push_back(
        {answers[expert], clarity_of(likely[expert], hypotheses(pool, peaks[expert], reach))});
  }
  return opinions;
}

cv::Point2d refined(const cv::Mat1f& scores, cv::Point place) {
  const cv::Rect all({}, scores.size());
  const auto shift = [&](cv::Point step) {
    if (!all.contains(place - step) || !all.contains(place + step)) return 0.0;
    const double before = scores(place - step), after = scores(place + step);
    const double bend = 2 * scores(place) - before - after;
    return bend > 0 ? std::clamp((after - before) / (2 * bend), -0.5, 0.5) : 0.0;
  };
  return {place.x + shift({1, 0}), place.y + shift({0, 1})};
}

void Experts::take_snapshot() {
  experts_.push_back(experts_.back());
  if (size() > kMost) experts_.erase(experts_.begin() + 1);
}

Experts::Answer Experts::consult(const CellMap& map, double reach) {
  std::vector<cv::Mat1f> scores;
  scores.reserve(experts_.size());
  for (const Expert& expert : experts_) scores.push_back(map.scores(expert.svm.weights(), expert.svm.bias()));
  const Opinions opinions = opinions_on(scores, reach);

  std::vector<double> totals;
  for (auto opinion = opinions.of_experts.begin(); auto& [svm, clarities] : experts_) {
    clarities.push_back(opinion++->clarity);
    if (clarities.size() > kRememberedFrames) clarities.pop_front();
    totals.push_back(std::reduce(clarities.begin(), clarities.end()));
  }
  int chosen = size() - 1;
  if (const auto best = std::ranges::max_element(totals); opinions.disagree && *best > totals.back()) {
    chosen = best - totals.begin();
    experts_.back() = experts_[chosen];
  }
  const cv::Point answer = opinions.of_experts[chosen].answer;
  return {refined(scores[chosen], answer), scores[chosen](answer)};
}

}  // namespace egotrack::meem
