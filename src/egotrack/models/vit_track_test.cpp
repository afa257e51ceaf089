#include "egotrack/models/vit_track.h"

#include <gtest/gtest.h>

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/core/motion.h"
#include "egotrack/media/photo_source.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

const std::filesystem::path kFile = std::filesystem::path("../shared/models") / kVittrackFile;
constexpr Box kHead{170, 29.5, 108, 147};  // The squares about it fall on whole pixels.

class VitTrackTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kFile)) GTEST_SKIP() << "needs " << kFile;
    bgr = read_photo(EGOTRACK_PYTHON_PACKAGES "/skimage/data/astronaut.png", 1000).bgr;
  }

  Picture moved(const Motion& motion) const {
    const cv::Matx23d matrix(motion.cosine, 0, motion.shift.x, 0, motion.cosine, motion.shift.y);
    cv::Mat after;
    cv::warpAffine(bgr, after, matrix, bgr.size());
    return {after, after.size()};
  }

  const ModelSet models{.files = {{kFile}}};
  cv::Mat bgr;
};

// The published recipe, step by step, and run by OpenCV in place of ONNX Runtime.
VitTrack::Match outside_run(const cv::Mat& first, const cv::Mat& second, const Box& box) {
  const auto input = [&](const cv::Mat& picture, int sides, int pixels) {
    const int side = sides * box.side(), border = side;
    cv::Mat padded, square;
    cv::copyMakeBorder(picture, padded, border, border, border, border, cv::BORDER_CONSTANT);
    const cv::Point corner(border + box.centre().x - side / 2.0, border + box.centre().y - side / 2.0);
    cv::resize(padded(cv::Rect(corner, cv::Size(side, side))), square, {pixels, pixels});
    cv::cvtColor(square, square, cv::COLOR_BGR2RGB);
    square.convertTo(square, CV_32F, 1 / 255.0);
    cv::divide(square - cv::Scalar(0.485, 0.456, 0.406), cv::Scalar(0.229, 0.224, 0.225), square);
    return cv::dnn::blobFromImage(square);
  };
  cv::dnn::Net net = cv::dnn::readNetFromONNX(kFile.string());
  net.setInput(input(first, 2, 128), "template");
  net.setInput(input(second, 4, 256), "search");
  std::vector<cv::Mat> maps;
  net.forward(maps, std::vector<std::string>{"output1", "output2", "output3"});

  cv::Mat window;
  cv::createHanningWindow(window, {18, 18}, CV_32F);  // It gives the square root of the window.
  const cv::Mat inner = window(cv::Rect(1, 1, 16, 16));
  cv::Point peak;
  cv::minMaxLoc(maps[0].reshape(1, 16).mul(inner.mul(inner)), nullptr, nullptr, nullptr, &peak);
  const auto at = [&](int map, int channel) { return maps[map].ptr<float>(0, channel, peak.y)[peak.x]; };
  const Box search = Box::around(box.centre(), 4 * box.side(), 4 * box.side());
  const Point centre{search.left + (peak.x + at(2, 0)) / 16 * search.width,
                     search.top + (peak.y + at(2, 1)) / 16 * search.height};
  return {Box::around(centre, at(1, 0) * search.width, at(1, 1) * search.height), at(0, 0)};
}

TEST_F(VitTrackTest, AgreesWithOpenCvsRunOfThePublishedRecipe) {
  const Picture second = moved({.cosine = 1.1, .shift = {20, 35}});
  const VitTrack::Match expected = outside_run(bgr, second.bgr, kHead);
  const VitTrack::Match found =
      VitTrack(models, VitTrack::Reach::wide).find(second, VitTrack::pattern_of(moved({}), kHead), kHead);
  EXPECT_GT(iou(found.box, expected.box), 0.99);
  EXPECT_NEAR(found.confidence, expected.confidence, 0.005);
}

TEST_F(VitTrackTest, BothReachesFollowAShiftAndAZoomAtAnyDecodedSize) {
  const VitTrack::Pattern pattern = VitTrack::pattern_of(moved({}), kHead);
  for (const auto reach : {VitTrack::Reach::narrow, VitTrack::Reach::wide}) {
    const VitTrack tracker(models, reach);
    for (const Motion& motion : {Motion{.shift = {70, 10}}, Motion{.cosine = 0.8, .shift = {0, 70}}}) {
      Picture picture = moved(motion);
      EXPECT_GT(iou(tracker.find(picture, pattern, kHead).box, motion.of(kHead)), 0.75);
      cv::resize(picture.bgr, picture.bgr, {}, 0.5, 0.5);
      EXPECT_GT(iou(tracker.find(picture, pattern, kHead).box, motion.of(kHead)), 0.75);
    }
  }
}

}  // namespace
}  // namespace egotrack
