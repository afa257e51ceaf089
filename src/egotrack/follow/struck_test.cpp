#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "egotrack/follow/learners.h"
#include "egotrack/follow/struck_svm.h"

namespace egotrack {
namespace {

cv::Mat blots(cv::Size size, int seed) {
  cv::Mat coarse(size / 6, CV_8UC3), picture;
  cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 0, 256);
  cv::resize(coarse, picture, size);
  return picture;
}

std::vector<double> vector_of(const Samples& samples, int sample) {
  std::vector<double> values(kStruckFeatures);
  for (int feature = 0; feature < kStruckFeatures; ++feature) values[feature] = samples.feature(feature)[sample];
  return values;
}

// The features, from the pixels themselves.
std::vector<double> plain_features(const cv::Mat& bgr, cv::Rect box) {
  cv::Mat colours;
  cv::cvtColor(bgr(box), colours, cv::COLOR_BGR2YCrCb);
  const auto mean = [&](double left, double top, double width, double height, int channel = 0) {
    const auto pixel = [&](double x, double y) {
      return cv::Point(x * box.width + 0.500001, y * box.height + 0.500001);
    };
    return cv::mean(colours(cv::Rect(pixel(left, top), pixel(left + width, top + height))))[channel] / 255;
  };
  std::vector<double> features;
  for (int cell = 0; cell < 32; ++cell) {
    const int column = cell / 2 % 4, row = cell / 8;
    const double s = cell % 2 ? 0.4 : 0.2, x = 0.2 * (column + 1) - s / 2, y = 0.2 * (row + 1) - s / 2, h = s / 2;
    const double whole = mean(x, y, s, s);
    features.insert(
        features.end(),
        {mean(x, y, s, h) - mean(x, y + h, s, h), mean(x, y, h, s) - mean(x + h, y, h, s),
         1.5 * (whole - mean(x + s / 3, y, s / 3, s)), 1.5 * (whole - mean(x, y + s / 3, s, s / 3)),
         mean(x, y, h, h) + mean(x + h, y + h, h, h) - 2 * whole, (whole - mean(x + s / 4, y + s / 4, h, h)) * 4 / 3});
  }
  const double gain = kHaarLength / std::hypot(cv::norm(features), kHaarNoise);
  for (double& feature : features) feature *= gain;
  for (int cell = 0; cell < 48; ++cell) {
    const int column = cell % 4, row = cell / 4 % 4, channel = cell / 16;
    features.push_back(kColourWeights[channel] * mean(0.1 + 0.2 * column, 0.1 + 0.2 * row, 0.2, 0.2, channel));
  }
  return features;
}

double plain_kernel(const std::vector<double>& a, const std::vector<double>& b) {
  return std::exp(-0.2 * cv::norm(a, b, cv::NORM_L2SQR));
}

double plain_score(const StruckSvm& svm, const std::vector<double>& features) {
  double score = 0;
  for (const auto& support : svm.supports()) {
    score += support.beta * plain_kernel(features, vector_of(support.pattern->samples, support.sample));
  }
  return score;
}

// What learning maximises.
double plain_dual(const StruckSvm& svm) {
  double dual = 0;
  for (const auto& [pattern, sample, beta, gradient] : svm.supports()) {
    dual -= beta * (pattern->losses[sample] + plain_score(svm, vector_of(pattern->samples, sample)) / 2);
  }
  return dual;
}

Pattern pattern_of(const cv::Mat& bgr, int count) {
  cv::RNG random(count);
  std::vector<cv::Point> places = {{40, 30}};
  while (places.size() < count) places.emplace_back(random.uniform(0, 80), random.uniform(0, 60));
  Pattern pattern{Samples(count)};
  append_features(struck_integral(bgr), FeatureLayout({23, 41}), places, pattern.samples);
  for (const cv::Point place : places)
    pattern.losses.push_back(1 - iou({40, 30, 23, 41}, {1.0 * place.x, 1.0 * place.y, 23, 41}));
  return pattern;
}

// One scene, under noise that differs from frame to frame.
Pattern frame_pattern(int frame) {
  cv::Mat picture;
  cv::addWeighted(blots({120, 120}, 1), 0.5, blots({120, 120}, frame + 2), 0.5, 0, picture);
  return pattern_of(picture, 37);
}

void on_each_instruction_set(const std::function<void()>& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(StruckFeatures, AreThoseOfThePixels) {
  const cv::Mat picture = blots({150, 130}, 1);
  const std::vector<cv::Point> places = {{0, 0}, {54, 34}, {7, 30}, {31, 2}, {1, 1}, {2, 1}, {3, 9}, {4, 4}, {50, 5}};
  on_each_instruction_set([&] {
    for (const cv::Size size : {cv::Size(15, 96), cv::Size(96, 15), cv::Size(25, 41), cv::Size(32, 32)}) {
      Samples samples(9);
      append_features(struck_integral(picture), FeatureLayout(size), std::span(places).first(3), samples);
      append_features(struck_integral(picture), FeatureLayout(size), std::span(places).subspan(3), samples);
      ASSERT_EQ(samples.count, 9);
      for (int i = 0; i < samples.count; ++i) {
        EXPECT_LT(cv::norm(vector_of(samples, i), plain_features(picture, {places[i], size}), cv::NORM_INF), 1e-5);
      }
    }
  });
}

TEST(StruckSvm, ScoresAsThePlainSumDoes) {
  on_each_instruction_set([] {
    StruckSvm svm(1);
    for (int frame = 0; frame < 5; ++frame) svm.learn(frame_pattern(frame));
    const Samples samples = frame_pattern(9).samples;
    const std::vector<float> scores = svm.scores(samples);
    for (int i = 0; i < samples.count; ++i) EXPECT_NEAR(scores[i], plain_score(svm, vector_of(samples, i)), 1e-4);
  });
}

TEST(StruckSvm, SolvesTwoSamplesInClosedForm) {
  const Pattern pattern = pattern_of(blots({120, 120}, 1), 2);
  StruckSvm svm(1);
  svm.learn(pattern);
  const double kernel = plain_kernel(vector_of(pattern.samples, 0), vector_of(pattern.samples, 1));
  ASSERT_EQ(svm.supports().size(), 2);
  EXPECT_NEAR(svm.supports()[0].beta, pattern.losses[1] / (2 - 2 * kernel), 1e-5);
  EXPECT_EQ(svm.supports()[1].beta, -svm.supports()[0].beta);
}

TEST(StruckSvm, KeepsItsConstraintsGradientsAndBudget) {
  constexpr int kBudget = 24;
  StruckSvm svm(1, kBudget);
  for (int frame = 0; frame < 30; ++frame) {
    // Equal samples leave a step nothing to divide by.
    svm.learn(frame == 20 ? pattern_of(cv::Mat::zeros(120, 120, CV_8UC3), 9) : frame_pattern(frame));
    std::map<const Pattern*, double> sums;
    for (const auto& [pattern, sample, beta, gradient] : svm.supports()) {
      sums[pattern.get()] += beta;
      EXPECT_TRUE(sample == 0 ? beta > 0 && beta <= StruckSvm::kCost : beta < 0) << beta;
      EXPECT_NEAR(gradient, -pattern->losses[sample] - plain_score(svm, vector_of(pattern->samples, sample)), 1e-4);
    }
    for (const auto& [pattern, sum] : sums) EXPECT_NEAR(sum, 0, 1e-6);
    EXPECT_LE(svm.supports().size(), kBudget);
  }
  EXPECT_GE(svm.supports().size(), kBudget - 2);
}

TEST(StruckSvm, RaisesTheDualWhileThereIsRoom) {
  StruckSvm svm(1, 200);
  double dual = 0;
  for (int frame = 0; frame < 8; ++frame) {
    svm.learn(frame_pattern(frame));
    const double before = std::exchange(dual, plain_dual(svm));
    EXPECT_GT(dual, before);
  }
}

TEST(StruckSvm, RanksByTheMarginOnceItHasSettled) {
  const Pattern pattern = frame_pattern(0);
  StruckSvm svm(1);
  for (int pass = 0; pass < 10; ++pass) svm.learn(pattern);
  const std::vector<float> scores = svm.scores(pattern.samples);
  for (int i = 1; i < scores.size(); ++i) EXPECT_GT(scores[0] - scores[i], pattern.losses[i] - 0.01);
}

TEST(Struck, FollowsAShiftExactlyAndFindsItAnywhere) {
  const cv::Mat scene = blots({400, 300}, 1);
  const auto view = [&](int x, int y) {
    return View{.picture = {scene(cv::Rect(40 - x, 30 - y, 320, 240)), {320, 240}}};
  };
  const Box box{100, 80, 32, 32};
  const auto struck = learner_named("struck", {})();
  struck->start(view(0, 0), box);
  for (const auto [x, y] : {Point{0, 0}, {7, -3}, {-15, 14}, {1, 22}}) {
    const Box moved{100 + x, 80 + y, 32, 32};
    EXPECT_EQ(struck->search_near(view(x, y), box).box, moved);
    EXPECT_GT(iou(struck->search_wide(view(x, y), {.region = Box::whole(320, 240), .size = {32, 32}}).box, moved), 0.9);
  }
}

}  // namespace
}  // namespace egotrack
