#include "egotrack/follow/struck_svm.h"

#include <algorithm>
#include <limits>

namespace egotrack {
namespace {

constexpr int kRounds = 10, kOptimisationsPerRound = 10;
constexpr double kMinGap = 1e-5, kMinBeta = 1e-8;

double cap(const StruckSvm::Support& support) { return support.sample == 0 ? StruckSvm::kCost : 0; }

// The first index below `count` with the lowest cost, among those that are allowed. -1 if none is.
int cheapest(int count, const auto& allowed, const auto& cost) {
  int best = -1;
  double lowest = std::numeric_limits<double>::infinity();
  for (int index = 0; index < count; ++index) {
    if (!allowed(index)) continue;
    if (const double value = cost(index); value < lowest) lowest = value, best = index;
  }
  return best;
}

}  // namespace

StruckSvm::StruckSvm(unsigned seed, int budget)
    : budget_(budget), random_(seed), kernels_((budget + 2) * (budget + 2)) {}

std::vector<float> StruckSvm::scores(const Samples& samples) const {
  std::vector<float> betas(supports_.size()), scores(samples.count);
  std::ranges::transform(supports_, betas.begin(), &Support::beta);
  kernel_sums(samples, vectors_, betas, scores);
  return scores;
}

void StruckSvm::learn(Pattern pattern) {
  process_new(std::make_shared<const Pattern>(std::move(pattern)));
  keep_to_budget();
  for (int round = 0; round < kRounds && !patterns_.empty(); ++round) {
    process_old();
    for (int step = 0; step < kOptimisationsPerRound && !patterns_.empty(); ++step) optimise();
    keep_to_budget();
  }
}

void StruckSvm::process_new(const PatternRef& pattern) {
  const int worst = worst_sample(*pattern);
  if (worst == 0) return;  // The frame is ranked well enough already.
  patterns_.push_back(pattern);
  const int raised = support_for(pattern, 0);
  smo_step(raised, support_for(pattern, worst));
}

void StruckSvm::process_old() {
  const PatternRef pattern = random_pattern();
  const int raised = best_to_raise(pattern);
  smo_step(raised, support_for(pattern, worst_sample(*pattern)));
}

void StruckSvm::optimise() {
  const PatternRef pattern = random_pattern();
  const int lowered = cheapest(
      size(), [&](int s) { return supports_[s].pattern == pattern; }, [&](int s) { return supports_[s].gradient; });
  smo_step(best_to_raise(pattern), lowered);
}

// Gives up the negative vectors whose loss changes the model least.
void StruckSvm::keep_to_budget() {
  while (size() > budget_) {
    const int negative = cheapest(
        size(), [&](int s) { return supports_[s].sample != 0; },
        [&](int s) { return supports_[s].beta * supports_[s].beta * curvature(s, find(supports_[s].pattern, 0)); });
    shift(-supports_[negative].beta, negative, find(supports_[negative].pattern, 0));
  }
}

void StruckSvm::smo_step(int raised, int lowered) {
  if (raised == lowered) return;
  const double gap = supports_[raised].gradient - supports_[lowered].gradient;
  const double room = cap(supports_[raised]) - supports_[raised].beta, bend = curvature(raised, lowered);
  shift(gap < kMinGap ? 0 : gap < room * bend ? gap / bend : room, raised, lowered);
}

// Moves some of one coefficient to another.
void StruckSvm::shift(double amount, int raised, int lowered) {
  supports_[raised].beta += amount;
  supports_[lowered].beta -= amount;
  for (int s = 0; s < size(); ++s) supports_[s].gradient -= amount * (kernel(raised, s) - kernel(lowered, s));
  drop_unused(PatternRef(supports_[raised].pattern));  // A copy, as its owner may go.
}

// The modulus draws alike with every standard library, which a distribution does not.
StruckSvm::PatternRef StruckSvm::random_pattern() { return patterns_[random_() % patterns_.size()]; }

// The one with the lowest gradient.
int StruckSvm::worst_sample(const Pattern& pattern) const {
  const std::vector<float> all = scores(pattern.samples);
  return cheapest(pattern.samples.count, [](int) { return true; }, [&](int i) { return -pattern.losses[i] - all[i]; });
}

int StruckSvm::best_to_raise(const PatternRef& pattern) const {
  return cheapest(
      size(), [&](int s) { return supports_[s].pattern == pattern && supports_[s].beta < cap(supports_[s]); },
      [&](int s) { return -supports_[s].gradient; });
}

int StruckSvm::find(const PatternRef& pattern, int sample) const {
  const auto is_it = [&](const Support& support) { return support.pattern == pattern && support.sample == sample; };
  return static_cast<int>(std::ranges::find_if(supports_, is_it) - supports_.begin());
}

// Adds it, with a coefficient of 0, if it is not one yet.
int StruckSvm::support_for(const PatternRef& pattern, int sample) {
  const int index = find(pattern, sample);
  if (index < size()) return index;

  FeatureVector& vector = vectors_.emplace_back();
  for (int feature = 0; feature < kStruckFeatures; ++feature)
    vector[feature] = pattern->samples.feature(feature)[sample];
  kernel_row(vector, vectors_, {&kernel(index, 0), vectors_.size()});
  double score = 0;
  for (int s = 0; s < index; ++s) {
    kernel(s, index) = kernel(index, s);
    score += supports_[s].beta * kernel(index, s);
  }
  supports_.push_back({.pattern = pattern, .sample = sample, .gradient = -pattern->losses[sample] - score});
  return index;
}

// A pattern goes whole once either its true vector or all its negative ones weigh nothing, whatever rounding has left.
void StruckSvm::drop_unused(const PatternRef& pattern) {
  const auto drop_where = [&](const auto& unused) {
    for (int s = size() - 1; s >= 0; --s) {
      if (supports_[s].pattern == pattern && unused(supports_[s])) remove(s);
    }
  };
  const int before = size();
  drop_where([](const Support& support) { return std::abs(support.beta) < kMinBeta; });
  if (size() == before) return;
  if (find(pattern, 0) < size() && std::ranges::count(supports_, pattern, &Support::pattern) > 1) return;
  drop_where([](const Support&) { return true; });
  std::erase(patterns_, pattern);
}

// The last support takes its place.
void StruckSvm::remove(int index) {
  const int last = size() - 1;
  for (int s = 0; s < last; ++s) kernel(index, s) = kernel(s, index) = kernel(last, s == index ? last : s);
  supports_[index] = supports_[last];
  vectors_[index] = vectors_[last];
  supports_.pop_back();
  vectors_.pop_back();
}

}  // namespace egotrack
