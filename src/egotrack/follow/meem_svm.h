#pragma once

#include <span>
#include <vector>

#include "egotrack/follow/meem_kernels.h"

namespace egotrack::meem {

struct Sample {
  const float* values = nullptr;
  int label = 0;  // 1 on the target, -1 off it.
  double weight = 1;
};

// A support vector, or the weighted mean of several.
struct Prototype {
  std::vector<float> values;
  int label = 0;
  double weight = 1;  // How many it stands for.
  double alpha = 0;   // Its multiplier in the last solution, from which the next one starts.
};

// A linear SVM that is retrained online from a bounded set of prototypes.
class PrototypeSvm {
 public:
  static constexpr int kBudget = 80;
  static constexpr double kClassCost = 50;  // Shared out among a class's prototypes and samples by their weights.
  static constexpr double kLeastCost = 0.001;

  // Solves the soft-margin problem of the prototypes and these samples, which together hold both labels. The new
  // support vectors then join the prototypes, which are brought back within the budget.
  void train(std::span<const Sample> samples, Runs runs);

  std::vector<float> scores(std::span<const Sample> samples, Runs runs) const;
  std::span<const float> weights() const { return weights_; }
  float bias() const { return bias_; }
  const std::vector<Prototype>& prototypes() const { return prototypes_; }

 private:
  void add(const Sample& sample, Runs runs);
  void remove(int index);
  void solve(std::span<const double> costs);
  void drop_settled();
  void merge_closest();

  std::vector<Prototype> prototypes_;
  std::vector<std::vector<float>> products_;  // Of each prototype with each.
  std::vector<float> weights_;
  float bias_ = 0;
};

}  // namespace egotrack::meem
