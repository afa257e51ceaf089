#pragma once

#include <memory>
#include <random>
#include <vector>

#include "egotrack/follow/struck_kernel.h"

namespace egotrack {

// What one frame teaches. Sample 0 is the target's box, and should beat each other one by that one's loss.
struct Pattern {
  Samples samples;
  std::vector<double> losses;
};

// The online structured SVM of Hare, Saffari and Torr, "Struck: Structured Output Tracking with Kernels", 2011.
class StruckSvm {
 public:
  static constexpr double kCost = 100;  // The most that a true vector's coefficient can be.

  struct Support {
    std::shared_ptr<const Pattern> pattern;
    int sample = 0;
    double beta = 0;
    double gradient = 0;  // Minus its loss, minus its score.
  };

  explicit StruckSvm(unsigned seed, int budget = 100);

  std::vector<float> scores(const Samples& samples) const;
  // One step on the new pattern, then many on old ones drawn at random.
  void learn(Pattern pattern);

  const std::vector<Support>& supports() const { return supports_; }

 private:
  using PatternRef = std::shared_ptr<const Pattern>;

  void process_new(const PatternRef& pattern);
  void process_old();
  void optimise();
  void keep_to_budget();
  void smo_step(int raised, int lowered);
  void shift(double amount, int raised, int lowered);

  PatternRef random_pattern();
  int worst_sample(const Pattern& pattern) const;
  int best_to_raise(const PatternRef& pattern) const;
  int find(const PatternRef& pattern, int sample) const;  // size() if it is no support vector.
  int support_for(const PatternRef& pattern, int sample);
  void drop_unused(const PatternRef& pattern);
  void remove(int index);

  double& kernel(int a, int b) { return kernels_[a * (budget_ + 2) + b]; }
  double curvature(int a, int b) { return kernel(a, a) + kernel(b, b) - 2 * kernel(a, b); }
  int size() const { return static_cast<int>(supports_.size()); }

  int budget_;
  std::mt19937 random_;
  std::vector<PatternRef> patterns_;  // Those that have a support vector.
  std::vector<Support> supports_;
  std::vector<FeatureVector> vectors_;  // Of the supports.
  std::vector<double> kernels_;         // Among the supports. A step adds at most two beyond the budget.
};

}  // namespace egotrack
