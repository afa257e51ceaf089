#include <gtest/gtest.h>

#include <opencv2/core/utility.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/motion/box_flow.h"
#include "egotrack/motion/camera_motion.h"
#include "egotrack/motion/resample.h"

namespace egotrack {
namespace {

const cv::Size kSize(640, 480);

cv::Mat texture(cv::Size size, int seed) {
  cv::RNG random(seed);
  cv::Mat picture(size, CV_8UC3, cv::Scalar::all(128));
  for (int blot = 0; blot < size.area() / 600; ++blot) {
    cv::circle(picture, {random.uniform(0, size.width), random.uniform(0, size.height)}, random.uniform(4, 30),
               cv::Scalar(random.uniform(0, 256), random.uniform(0, 256), random.uniform(0, 256)), cv::FILLED);
  }
  return picture;
}

// The middle of a wide scene, after it has moved.
Picture filmed(const Motion& motion) {
  cv::setNumThreads(0);  // As in the program.
  static const cv::Mat scene = texture({1600, 1000}, 1);
  const Motion all = Motion{.shift = {-480, -260}}.then(motion);
  Picture picture{.full_size = kSize};
  cv::warpAffine(scene, picture.bgr, cv::Matx23d(all.cosine, -all.sine, all.shift.x, all.sine, all.cosine, all.shift.y),
                 kSize);
  return picture;
}

// The worst error at a corner of the picture.
double error(const Picture& before, const Picture& after, const Motion& truth) {
  const Motion found = camera_motion(MotionPicture(before), MotionPicture(after));
  double worst = 0;
  for (const Point corner : {Point{0, 0}, {640, 0}, {0, 480}, {640, 480}}) {
    const Point a = found.of(corner), b = truth.of(corner);
    worst = std::max(worst, std::hypot(a.x - b.x, a.y - b.y));
  }
  return worst;
}

TEST(CameraMotion, FindsShiftRollAndZoom) {
  cv::RNG random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const double roll = random.uniform(-0.06, 0.06), zoom = random.uniform(0.97, 1.03);
    const Motion truth{
        zoom * std::cos(roll), zoom * std::sin(roll), {random.uniform(-100.0, 100.0), random.uniform(-60.0, 60.0)}};
    EXPECT_LT(error(filmed({}), filmed(truth), truth), 2) << trial;
  }
}

TEST(CameraMotion, FollowsABlurredTurnOfMoreThanHalfThePicture) {
  const Motion truth{.shift = {-380, 40}};
  Picture after = filmed(truth);
  cv::blur(after.bgr, after.bgr, {31, 1});
  after.bgr += cv::Scalar::all(15);
  EXPECT_LT(error(filmed({}), after, truth), 12);
}

TEST(CameraMotion, IgnoresALargePersonInFront) {
  const Motion truth{.shift = {60, -8}};
  const Picture before = filmed({}), after = filmed(truth);
  const cv::Mat person = texture({240, 440}, 3);
  person.copyTo(before.bgr(cv::Rect({200, 40}, person.size())));
  person.copyTo(after.bgr(cv::Rect({205, 40}, person.size())));
  EXPECT_LT(error(before, after, truth), 2);
}

TEST(CameraMotion, IsNoneAtACutInTheDarkAndInASliver) {
  EXPECT_LT(error(filmed({}), {texture(kSize, 4), kSize}, {}), 1e-9);
  for (const cv::Size size : {kSize, cv::Size(2, 2), cv::Size(900, 2)}) {
    const Picture dark{cv::Mat::zeros(size, CV_8UC3), size};
    EXPECT_LT(error(dark, dark, {}), 1e-9);
  }
}

TEST(Resampled, AgreesWithAWarpInsideAndAcrossTheEdges) {
  cv::Mat ramp(90, 120, CV_8UC3);
  ramp.forEach<cv::Vec3b>([](cv::Vec3b& pixel, const int* at) { pixel = cv::Vec3i(at[0], at[1], 7); });
  cv::RNG random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const Point step{random.uniform(0.4, 3.0), random.uniform(0.4, 3.0)};
    const cv::Point origin(random.uniform(-12, 110), random.uniform(-12, 80));
    const cv::Matx23d map(step.x, 0, origin.x + (step.x - 1) / 2, 0, step.y, origin.y + (step.y - 1) / 2);
    cv::Mat warped;
    cv::warpAffine(ramp, warped, map, {50, 40}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    const cv::Mat result = resampled(ramp, origin, step, {50, 40});
    EXPECT_LE(cv::norm(result, warped, cv::NORM_INF), 5) << trial;  // The edge is repeated from up to a step inside.
    EXPECT_LE(cv::norm(result, warped, cv::NORM_L1), 1.5 * 3 * 50 * 40) << trial;
  }
  EXPECT_EQ(resampled(ramp, {500, -500}, {1, 1}, {9, 9}).size(), cv::Size(9, 9));
}

TEST(BoxFlow, MeasuresGrowthWhileTheCameraTurns) {
  const Box box{280, 150, 80, 180};
  for (const double growth : {0.95, 0.99, 1.0, 1.01, 1.05}) {
    const Motion motion{growth, 0, {-40, 10}};
    const Point near{motion.of(box.centre()).x + 6, motion.of(box.centre()).y - 4};
    EXPECT_NEAR(growth_by_flow(filmed({}), box, filmed(motion), near).value(), growth, 0.005);
  }
}

TEST(BoxFlow, MovesABoxUnlessMostOfItIsCovered) {
  const Box box{280, 150, 80, 180};
  const Motion motion{.shift = {-37, 11}};
  const Box truth = motion.of(box);
  const Point near{truth.centre().x + 6, truth.centre().y - 4};
  const Picture after = filmed(motion);
  EXPECT_GT(iou(moved_by_flow(filmed({}), box, after, near).value(), truth), 0.97);

  texture({80, 130}, 3).copyTo(after.bgr(cv::Rect(243, 161, 80, 130)));
  EXPECT_FALSE(moved_by_flow(filmed({}), box, after, near));
}

TEST(BoxFlow, SaysNothingOfAFlatBox) {
  const Picture flat{cv::Mat::zeros(kSize, CV_8UC3), kSize};
  EXPECT_FALSE(growth_by_flow(flat, {10, 10, 50, 50}, flat, {35, 35}));
  EXPECT_FALSE(moved_by_flow(flat, {10, 10, 50, 50}, flat, {35, 35}));
}

}  // namespace
}  // namespace egotrack
