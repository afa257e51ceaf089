#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "egotrack/follow/learners.h"
#include "egotrack/follow/meem_experts.h"

namespace egotrack::meem {
namespace {

using Vector = std::vector<float>;

cv::Mat3b blotches(cv::Size size, int seed) {
  cv::Mat3b coarse(size / 6), fine;
  cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 60, 200);
  cv::resize(coarse, fine, size, 0, 0, cv::INTER_CUBIC);
  return fine;
}

Picture picture_of(const cv::Mat& bgr) { return {bgr, bgr.size()}; }

double dot(std::span<const float> a, const float* b) { return std::inner_product(a.begin(), a.end(), b, 0.0); }

// Each channel at one pixel, straight from the definitions.
std::vector<double> plain_channels(const cv::Mat3b& bgr, cv::Point at, Palette palette) {
  cv::Mat3f window, lab;
  bgr(cv::Rect(at.x - 4, at.y - 4, 9, 9)).convertTo(window, CV_32F, 1.0 / 255);
  cv::cvtColor(window, lab, cv::COLOR_LBGR2Lab);
  const cv::Vec3f middle = lab(4, 4);
  const auto bin = [](const cv::Vec3f& pixel) { return cvRound(2.55 * pixel[0]) / 8; };
  const double rank =
      255.0 * std::count_if(lab.begin(), lab.end(), [&](const auto& p) { return bin(p) < bin(middle); }) / 81;
  if (palette == Palette::grey) return {2.55 * middle[0], rank};
  return {2.55 * middle[0], 255 * (3 * middle[1] + 110) / 220, 255 * (3 * middle[2] + 110) / 220, rank};
}

TEST(MeemFeatures, AreThermometerCodesOfLabAndRank) {
  const cv::Mat3b bgr = blotches({120, 90}, 1);
  for (const Palette palette : {Palette::colour, Palette::grey}) {
    // Cells of two pixels, centred on pixels, so that nothing is interpolated.
    const CellMap map(picture_of(bgr), palette, {9.5, 9.5, 2, 2}, {1, 1}, {0, 0, 45, 30});
    int wrong = 0, ones = 0;
    for (int cell = 0; cell < 45 * 30; ++cell) {
      const cv::Point place(cell % 45, cell / 45);
      const std::vector<double> channels = plain_channels(bgr, 2 * place + cv::Point(10, 10), palette);
      const int steps = kCodeLength / channels.size();
      for (int bit = 0; bit < kCodeLength; ++bit) {
        const bool expected = channels[bit / steps] > 255.0 * (bit % steps + 1) / (steps + 1);
        wrong += map.sample_at(place)[bit] != expected;
        ones += expected;
      }
    }
    EXPECT_LT(wrong, ones / 200);  // The table of cube roots moves a value that lies on a step.
  }
}

TEST(MeemFeatures, ScoresAreThoseOfEachPatchTakenAlone) {
  const cv::Size shape(7, 19);
  const CellMap map(picture_of(blotches({120, 90}, 2)), Palette::colour, {100, 30, 21, 50}, shape, {-6, -5, 13, 11});
  Vector weights(shape.area() * kCodeLength);
  cv::RNG(3).fill(weights, cv::RNG::NORMAL, 0, 0.1);
  const cv::Mat1f scores = map.scores(weights, 0.5F);
  for (auto score = scores.begin(); score != scores.end(); ++score) {
    double expected = 0.5;
    for (int cell = 0; cell < shape.area(); ++cell) {
      const cv::Point at = score.pos() + cv::Point(cell % shape.width, cell / shape.width);
      expected += dot(std::span(weights).subspan(cell * kCodeLength, kCodeLength), map.sample_at(at));
    }
    ASSERT_NEAR(*score, expected, 1e-3);
  }
}

// Noisy points round two centres, one in five of them positive.
struct Batch {
  static constexpr int kLength = 32;
  std::vector<Vector> points;
  std::vector<Sample> samples;

  Batch(int count, double distance, int seed) : points(count, Vector(kLength)) {
    cv::RNG random(seed);
    for (Vector& point : points) {
      const int label = samples.size() % 5 == 0 ? 1 : -1;
      random.fill(point, cv::RNG::NORMAL, label * distance, 0.3);
      samples.push_back({point.data(), label, random.uniform(0.1, 1.0)});
    }
  }
};

// The whole problem at once, by trying every pair in turn, with no table of products and no warm start.
std::vector<double> plain_weights(const std::vector<Sample>& all) {
  double totals[2] = {};
  for (const Sample& sample : all) totals[sample.label > 0] += sample.weight;
  std::vector<double> alphas(all.size()), weights(Batch::kLength);
  const auto room = [&](int i, int way) {
    return way == all[i].label ? std::max(50 * all[i].weight / totals[way > 0], 0.001) - alphas[i] : alphas[i];
  };
  for (double largest = 1; largest > 1e-6;) {
    largest = 0;
    for (int i = 0; i < all.size(); ++i) {
      for (int j = 0; j < all.size(); ++j) {
        if (i == j || room(i, 1) <= 0 || room(j, -1) <= 0) continue;
        double gap = all[i].label - all[j].label, distance = 0;
        for (int k = 0; k < Batch::kLength; ++k) {
          const double difference = all[i].values[k] - all[j].values[k];
          gap -= weights[k] * difference;
          distance += difference * difference;
        }
        const double move = std::clamp(gap / distance, 0.0, std::min(room(i, 1), room(j, -1)));
        alphas[i] += all[i].label * move;
        alphas[j] -= all[j].label * move;
        for (int k = 0; k < Batch::kLength; ++k) weights[k] += move * (all[i].values[k] - all[j].values[k]);
        largest = std::max(largest, move);
      }
    }
  }
  return weights;
}

TEST(MeemSvm, PutsTwoSamplesOnTheMargins) {
  const Vector target(kCodeLength, 1), background(kCodeLength, 0);
  PrototypeSvm svm;
  svm.train(std::vector<Sample>{{target.data(), 1}, {background.data(), -1}}, {.length = kCodeLength});
  for (const float weight : svm.weights()) EXPECT_NEAR(weight, 2.0 / kCodeLength, 1e-6);
  EXPECT_NEAR(svm.bias(), -1, 1e-6);
}

// The classes overlap, so the budget is soon spent, and later rounds rest on the products of merged prototypes.
TEST(MeemSvm, SolvesTheWholeProblemInEveryRoundWithinItsBudget) {
  PrototypeSvm svm;
  for (int round = 0; round < 6; ++round) {
    const Batch batch(50, 0.02, round + 1);
    std::vector<Sample> all = batch.samples;
    for (const Prototype& one : svm.prototypes()) all.push_back({one.values.data(), one.label, one.weight});
    const std::vector<double> expected = plain_weights(all);

    svm.train(batch.samples, {.length = Batch::kLength});
    for (int k = 0; k < Batch::kLength; ++k) ASSERT_NEAR(svm.weights()[k], expected[k], 0.01) << "round " << round;
    ASSERT_LE(svm.prototypes().size(), PrototypeSvm::kBudget);
  }
  EXPECT_GT(std::ranges::max(svm.prototypes(), {}, &Prototype::weight).weight, 1);
}

TEST(MeemSvm, MergingKeepsEachClassesWeightAndMean) {
  // Each sample has a dimension of its own, so every one is a support vector.
  constexpr int count = 112, positives = 16;
  const cv::Mat1f points = cv::Mat1f::eye(count, count) * 3;
  std::vector<Sample> samples(count);
  for (int i = 0; i < count; ++i) samples[i] = {points[i], i < positives ? 1 : -1};
  PrototypeSvm svm;
  svm.train(samples, {.length = count});

  EXPECT_EQ(svm.prototypes().size(), PrototypeSvm::kBudget);
  EXPECT_EQ(std::ranges::count(svm.prototypes(), 1, &Prototype::label), 10);
  for (int i = 0; i < count; ++i) {
    double sum = 0;
    for (const Prototype& one : svm.prototypes()) sum += one.label * one.weight * one.values[i];
    EXPECT_NEAR(sum, 3 * samples[i].label, 1e-4);
  }
}

cv::Mat1f with_peaks(const std::vector<cv::Point>& peaks) {
  cv::Mat1f scores(25, 25, -3.0F);
  for (const cv::Point peak : peaks) scores(peak) = 1;
  return scores;
}

TEST(MeemExperts, ClarityIsTheLikelihoodLessTenTimesTheEntropy) {
  double prior_sum = 0;
  for (int i = 0; i < 625; ++i) prior_sum += std::exp(-(std::pow(i % 25 - 12, 2) + std::pow(i / 25 - 12, 2)) / 450);
  const double on = 0.8413447 * std::exp(-64.0 / 450) / prior_sum, off = (1 - on) / 625;

  const Opinions one = opinions_on(std::vector{with_peaks({{4, 12}})}, 6);
  EXPECT_EQ(one.of_experts[0].answer, cv::Point(4, 12));
  EXPECT_NEAR(one.of_experts[0].clarity, std::log(on), 1e-4);
  const Opinions four = opinions_on(std::vector{with_peaks({{4, 12}, {20, 12}, {12, 4}, {12, 20}})}, 6);
  EXPECT_NEAR(four.of_experts[0].clarity, std::log(on * off * off * off) - 10 * std::log(4), 1e-4);
}

TEST(MeemExperts, DisagreeOnlyBeyondReach) {
  EXPECT_FALSE(opinions_on(std::vector{with_peaks({{8, 12}}), with_peaks({{13, 12}})}, 6).disagree);
  EXPECT_TRUE(opinions_on(std::vector{with_peaks({{8, 12}}), with_peaks({{14, 12}})}, 6).disagree);
}

TEST(MeemExperts, RestoreALiveModelThatHasLearnedADistractor) {
  const Picture picture = picture_of(blotches({180, 180}, 4));
  const CellMap map(picture, Palette::colour, {72, 72, 36, 36}, {12, 12}, {-12, -12, 25, 25});
  const cv::Point target(5, 12), distractor(18, 12);
  const auto teach = [&](PrototypeSvm& svm, const std::vector<cv::Point>& positives) {
    std::vector<Sample> samples;
    for (int i = 0; i < 625; ++i) {
      const cv::Point place(i % 25, i / 25);
      const auto distance = [&](cv::Point positive) { return cv::norm(place - positive); };
      const double nearest = distance(std::ranges::min(positives, {}, distance));
      if (nearest == 0 || nearest > 3) samples.push_back({map.sample_at(place), nearest == 0 ? 1 : -1});
    }
    svm = {};
    svm.train(samples, map.runs());
  };
  Experts experts;
  teach(experts.live(), {target});
  experts.take_snapshot();
  teach(experts.live(), {target, distractor});
  ASSERT_FALSE(std::ranges::equal(experts.live().weights(), experts[0].weights()));

  EXPECT_EQ(cv::Point(experts.consult(map, 6).place), target);
  EXPECT_TRUE(std::ranges::equal(experts.live().weights(), experts[0].weights()));
  EXPECT_EQ(experts.live().prototypes().size(), experts[0].prototypes().size());
}

View view_with_target_at(cv::Point corner) {
  const cv::Mat3b bgr = blotches({240, 180}, 5);
  blotches({30, 60}, 6).copyTo(bgr(cv::Rect(corner, cv::Size(30, 60))));
  return {.picture = picture_of(bgr)};
}

TEST(Meem, FollowsATargetAndFindsItAnywhere) {
  const auto learner = learner_named("meem", {})();
  Box box{40, 50, 30, 60};
  const Thresholds thresholds = learner->thresholds(learner->start(view_with_target_at({40, 50}), box));
  for (int step = 1; step <= 20; ++step) {
    const View view = view_with_target_at({40 + 7 * step, 50 + 2 * step});
    const Place place = learner->search_near(view, box);
    ASSERT_GT(iou(box = place.box, {40.0 + 7 * step, 50.0 + 2 * step, 30, 60}), 0.85);
    learner->learn(view, place);
  }
  const WideSearch everywhere{.region = {0, 0, 240, 180}, .size = {30, 60}};
  const Place found = learner->search_wide(view_with_target_at({11, 103}), everywhere);
  EXPECT_GT(iou(found.box, {11, 103, 30, 60}), 0.85);
  EXPECT_GT(found.score, thresholds.regain);
  EXPECT_LT(learner->search_wide({.picture = picture_of(blotches({240, 180}, 5))}, everywhere).score,
            thresholds.regain);
}

TEST(Meem, AFailedFrameTeachesNothing) {
  const auto learner = learner_named("meem", {})();
  const View view = view_with_target_at({40, 50});
  learner->start(view, {40, 50, 30, 60});
  const float before = learner->search_near(view, {40, 50, 30, 60}).score;
  learner->learn(view, {.box = {150, 100, 30, 60}, .score = -0.7F});
  EXPECT_EQ(learner->search_near(view, {40, 50, 30, 60}).score, before);
}

TEST(Meem, BearsABlankPictureAndAThinBox) {
  const View blank{.picture = picture_of(cv::Mat3b(180, 240, cv::Vec3b(90, 90, 90)))};
  for (const Box box : {Box{5, 5, 230, 1}, Box{0, 0, 240, 180}, Box{9, 9, 1, 1}}) {
    const auto learner = learner_named("meem", {})();
    learner->start(blank, box);
    const Place place = learner->search_near(blank, box);
    learner->learn(blank, place);
    EXPECT_TRUE(std::isfinite(learner->search_near(blank, place.box).score));
  }
}

}  // namespace
}  // namespace egotrack::meem
