#include "egotrack/metrics/agreement.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace egotrack {
namespace {

void expect_near(const std::optional<Estimate>& estimate, double value, double low, double high) {
  ASSERT_TRUE(estimate);
  EXPECT_NEAR(estimate->value, value, 1e-6);
  EXPECT_NEAR(estimate->low, low, 1e-6);
  EXPECT_NEAR(estimate->high, high, 1e-6);
}

// From statsmodels 0.15: proportion_confint(method="wilson") and cohens_kappa(table), and with 0.5 added to each cell,
// the limits of cohens_kappa and the mean and variance of the differences by DescrStatsW.
TEST(Agreement, MatchesStatsmodels) {
  const Agreement good{41, 3, 9, 47}, poor{2, 7, 1, 10};
  expect_near(good.precision(), 41.0 / 44, 0.817750, 0.976541);
  expect_near(good.recall(), 0.82, 0.692039, 0.902298);
  expect_near(good.kappa(), 0.76, 0.616564, 0.873632);
  expect_near(good.bias(), -0.06, -0.127158, 0.009511);
  expect_near(poor.precision(), 2.0 / 9, 0.063225, 0.547411);
  expect_near(poor.recall(), 2.0 / 3, 0.207660, 0.938508);
  expect_near(poor.kappa(), 0.139785, -0.212883, 0.476040);
  expect_near(poor.bias(), 0.3, 0.030974, 0.514480);
}

TEST(Agreement, ASampleWithoutAMistakeIsNotCertain) {
  const Agreement perfect{5, 0, 0, 25};
  expect_near(perfect.recall(), 1, 0.565518, 1);
  expect_near(perfect.kappa(), 1, 0.7, 1);
  expect_near(perfect.bias(), 0, -0.061249, 0.061249);
}

TEST(Agreement, GivesNoMeasureThatTheSampleCannotTell) {
  const Agreement nobody{.neither = 30};
  EXPECT_FALSE(nobody.precision() || nobody.recall() || nobody.kappa() || Agreement{}.bias() || Agreement{}.kappa());
  EXPECT_TRUE(nobody.bias());
}

TEST(Agreement, IntervalsHoldTheTruthNineteenTimesInTwenty) {
  constexpr int kSamples = 2000, kFrames = 100;
  std::mt19937 random(1);
  for (const auto measure : {&Agreement::precision, &Agreement::recall, &Agreement::kappa, &Agreement::bias}) {
    for (const Agreement truth : {Agreement{40, 1, 2, 57}, {25, 5, 20, 50}, {10, 2, 5, 83}}) {
      std::discrete_distribution<int> cell{1.0 * truth.both, 1.0 * truth.only_program, 1.0 * truth.only_coder,
                                           1.0 * truth.neither};
      const double value = (truth.*measure)()->value;
      int held = 0;
      for (int sample = 0; sample < kSamples; ++sample) {
        Agreement counts;
        for (int frame = 0; frame < kFrames; ++frame) {
          const int drawn = cell(random);
          counts.add(drawn < 2, drawn % 2 == 0);
        }
        const std::optional<Estimate> estimate = (counts.*measure)();
        held += estimate && estimate->low <= value && value <= estimate->high;
      }
      EXPECT_GT(held, 0.92 * kSamples) << truth.both;
    }
  }
}

}  // namespace
}  // namespace egotrack
