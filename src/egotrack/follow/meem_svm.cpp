#include "egotrack/follow/meem_svm.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/core.hpp>

namespace egotrack::meem {
namespace {

constexpr double kTolerance = 1e-3;
constexpr int kMostSteps = 5000;
constexpr int kAdmittedAtOnce = 12;  // Of each class.
constexpr int kMostRounds = 16;      // On a blank picture, every sample would be admitted.
constexpr int kFewPositives = 10;    // So few are not merged.
constexpr float kSettledScore = 2;   // A prototype this far from the boundary no longer shapes it.
constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <typename T>
struct ByLabel {
  T positive{}, negative{};

  T& operator[](int label) { return label > 0 ? positive : negative; }
};

// The samples that are still outside the problem and lie deepest within the margin, by their indices.
std::vector<int> worst_violators(std::span<const Sample> samples, std::span<const float> scores,
                                 const std::vector<bool>& admitted) {
  const auto margin = [&](int index) { return samples[index].label * scores[index]; };
  std::vector<int> violators;
  for (int index = 0; index < std::ssize(samples); ++index) {
    if (!admitted[index] && margin(index) < 1 - kTolerance) violators.push_back(index);
  }
  std::ranges::stable_sort(violators, {}, margin);
  ByLabel<int> taken;
  std::vector<int> worst;
  for (const int index : violators) {
    if (taken[samples[index].label]++ < kAdmittedAtOnce) worst.push_back(index);
  }
  return worst;
}

// The costs change with every frame. This brings the last solution within them, and balances its classes again.
void make_feasible(std::span<Prototype> prototypes, std::span<const double> costs) {
  ByLabel<double> sums;
  for (auto cost = costs.begin(); Prototype& prototype : prototypes) {
    prototype.alpha = std::min(prototype.alpha, *cost++);
    sums[prototype.label] += prototype.alpha;
  }
  for (Prototype& prototype : prototypes) {
    const double own = sums[prototype.label], other = sums[-prototype.label];
    if (own > other) prototype.alpha *= other / own;
  }
}

cv::Mat as_row(std::vector<float>& values) { return cv::Mat(values, false); }

}  // namespace

// Most samples lie beyond the margin and have no say. So the problem starts from the prototypes, and admits samples
// until none outside it lies within the margin. Its solution is then that of the whole problem.
void PrototypeSvm::train(std::span<const Sample> samples, Runs runs) {
  ByLabel<double> total;
  for (const Prototype& prototype : prototypes_) total[prototype.label] += prototype.weight;
  for (const Sample& sample : samples) total[sample.label] += sample.weight;
  const auto cost_of = [&](const auto& one) {
    return std::max(kLeastCost, kClassCost * one.weight / total[one.label]);
  };

  const int known = prototypes_.size();
  weights_.resize(runs.count * runs.length);
  std::vector<double> costs;
  std::ranges::transform(prototypes_, std::back_inserter(costs), cost_of);
  std::vector<bool> admitted(samples.size());
  for (int round = 0; round < kMostRounds; ++round) {
    const std::vector<int> violators = worst_violators(samples, scores(samples, runs), admitted);
    if (round > 0 && violators.empty()) break;
    for (const int index : violators) {
      admitted[index] = true;
      add(samples[index], runs);
      costs.push_back(cost_of(samples[index]));
    }
    solve(costs);
  }

  for (int index = std::ssize(prototypes_) - 1; index >= known; --index) {
    if (prototypes_[index].alpha <= 0) remove(index);
  }
  if (prototypes_.size() > kBudget) drop_settled();
  while (prototypes_.size() > kBudget) merge_closest();
}

std::vector<float> PrototypeSvm::scores(std::span<const Sample> samples, Runs runs) const {
  std::vector<const float*> values(samples.size());
  std::ranges::transform(samples, values.begin(), &Sample::values);
  std::vector<float> scores(samples.size());
  dot_products(weights_.data(), runs, values, scores);
  for (float& score : scores) score += bias_;
  return scores;
}

void PrototypeSvm::add(const Sample& sample, Runs runs) {
  Prototype& added = prototypes_.emplace_back(Prototype{.label = sample.label});
  added.values.reserve(weights_.size());
  for (int run = 0; run < runs.count; ++run) {
    const float* first = sample.values + run * runs.stride;
    added.values.insert(added.values.end(), first, first + runs.length);
  }
  std::vector<const float*> all(prototypes_.size());
  std::ranges::transform(prototypes_, all.begin(), [](const Prototype& one) { return one.values.data(); });
  std::vector<float> products(all.size());
  dot_products(added.values.data(), {.length = runs.count * runs.length}, all, products);
  for (std::size_t other = 0; other < products_.size(); ++other) products_[other].push_back(products[other]);
  products_.push_back(std::move(products));
}

void PrototypeSvm::remove(int index) {
  prototypes_.erase(prototypes_.begin() + index);
  products_.erase(products_.begin() + index);
  for (std::vector<float>& row : products_) row.erase(row.begin() + index);
}

// Sequential minimal optimisation, on the multipliers times their labels.
void PrototypeSvm::solve(std::span<const double> costs) {
  make_feasible(prototypes_, costs);
  const int count = prototypes_.size();
  std::vector<double> beta(count), lowest(count), highest(count), error(count);
  for (int i = 0; i < count; ++i) {
    const int label = prototypes_[i].label;
    beta[i] = label * prototypes_[i].alpha;
    (label > 0 ? highest : lowest)[i] = label * costs[i];
    error[i] += label;
    for (int j = 0; j < count; ++j) error[j] -= beta[i] * products_[i][j];
  }

  double most = 0, least = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    int up = 0, down = 0;
    most = -kInfinity, least = kInfinity;
    for (int i = 0; i < count; ++i) {
      if (error[i] > most && beta[i] < highest[i]) most = error[up = i];
      if (error[i] < least && beta[i] > lowest[i]) least = error[down = i];
    }
    if (most - least < kTolerance) break;
    const float *rising = products_[up].data(), *falling = products_[down].data();
    const double distance = std::max<double>(rising[up] + falling[down] - 2 * rising[down], kTolerance);
    const double move = std::min({(most - least) / distance, highest[up] - beta[up], beta[down] - lowest[down]});
    beta[up] = std::min(beta[up] + move, highest[up]);
    beta[down] = std::max(beta[down] - move, lowest[down]);
    for (int i = 0; i < count; ++i) error[i] -= move * (rising[i] - falling[i]);
  }

  // The errors of the free support vectors, which give the bias, all lie between these two. Where every multiplier is
  // at a bound, as on a blank picture, there may be nothing on one side.
  bias_ = std::isfinite(most + least) ? (most + least) / 2 : 0;
  std::ranges::fill(weights_, 0);
  for (int i = 0; i < count; ++i) {
    prototypes_[i].alpha = std::abs(beta[i]);
    if (beta[i] != 0) cv::scaleAdd(as_row(prototypes_[i].values), beta[i], as_row(weights_), as_row(weights_));
  }
}

void PrototypeSvm::drop_settled() {
  std::vector<Sample> all;
  all.reserve(prototypes_.size());
  for (const Prototype& prototype : prototypes_) all.push_back({prototype.values.data(), prototype.label});
  const std::vector<float> score = scores(all, {.length = static_cast<int>(weights_.size())});
  const auto settled = [&](int index) { return std::abs(score[index]) >= kSettledScore; };
  ByLabel<bool> has_others;
  for (int index = 0; index < std::ssize(all); ++index) has_others[all[index].label] |= !settled(index);
  for (int index = std::ssize(all) - 1; index >= 0; --index) {
    if (settled(index) && has_others[all[index].label]) remove(index);
  }
}

void PrototypeSvm::merge_closest() {
  struct Pair {
    double distance = kInfinity;
    int first = 0, second = 0;
  };
  const int count = prototypes_.size();
  ByLabel<Pair> closest;
  ByLabel<int> members;
  std::vector<float> squares(count);
  for (int second = 0; second < count; ++second) {
    const int label = prototypes_[second].label;
    ++members[label];
    squares[second] = products_[second][second];
    for (int first = 0; first < second; ++first) {
      const double distance = squares[first] + squares[second] - 2 * products_[second][first];
      if (distance < closest[label].distance && prototypes_[first].label == label) {
        closest[label] = {distance, first, second};
      }
    }
  }
  const bool negatives = closest.negative.distance < closest.positive.distance || members.positive <= kFewPositives;
  const auto [distance, first, second] = negatives ? closest.negative : closest.positive;

  Prototype &kept = prototypes_[first], &other = prototypes_[second];
  const double share = other.weight / (kept.weight + other.weight);
  cv::addWeighted(as_row(kept.values), 1 - share, as_row(other.values), share, 0, as_row(kept.values));
  kept.weight += other.weight;
  kept.alpha += other.alpha;
  // Products are linear in each side, so the mean's follow from those of the two.
  for (int i = 0; i < count; ++i) products_[first][i] += share * (products_[second][i] - products_[first][i]);
  for (std::vector<float>& row : products_) row[first] += share * (row[second] - row[first]);
  remove(second);
}

}  // namespace egotrack::meem
