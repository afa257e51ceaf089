#pragma once

// For tests: a drawn person before a drawn wall, filmed from a head that turns away and back.

#include <functional>
#include <numbers>
#include <opencv2/core/utility.hpp>
#include <opencv2/imgproc.hpp>

#include "egotrack/follow/ego_tracker.h"

namespace egotrack {

// Each quantity runs evenly from the first frame to the last, unless it changes unseen.
struct Walk {
  int turns = 0;              // How often the head turns away, to alternate sides.
  double wearer_zoom = 1;     // How much the wearer's approach enlarges everything.
  double subject_growth = 1;  // And the subject's own approach, the subject.
  double zigzag = 0;          // The sway of both, in pixels.
  double across = 0;          // How far the subject walks sideways.
  bool grows_unseen = false;  // All of the subject's growth comes while the head is first turned away.
  double first_height = 80;
  int frames = 150;
};

class MadeWalk : public FrameSource {
 public:
  static constexpr int kRate = 25;
  static inline const cv::Size kSize{320, 240};

  explicit MadeWalk(const Walk& walk) : walk_(walk), wall_(drawn_wall()), person_(drawn_person()) {
    cv::setNumThreads(0);  // As in the program.
  }

  Recording recording() const {
    Recording recording{.medium = Medium::video};
    for (int frame = 0; frame < walk_.frames; ++frame) recording.frames.push_back({.time_s = 1.0 * frame / kRate});
    return recording;
  }

  // It may lie outside the picture.
  Box truth(int frame) const {
    const double grown = walk_.grows_unseen ? turn_phase(frame) > 0.6 : share(frame);
    const double height = walk_.first_height * std::pow(walk_.subject_growth, grown);
    const Point centre{walk_.across * (share(frame) - 0.5) + walk_.zigzag * std::sin(frame / 9.0), 0};
    return picture_from_wall(frame).of(Box::around(centre, 0.4 * height, height));
  }

  Picture read(int frame, int /*long_side*/) const override {
    Picture picture{.full_size = kSize};
    paste(wall_, Motion{.shift = {-wall_.cols / 2.0, -wall_.rows / 2.0}}.then(picture_from_wall(frame)), picture.bgr,
          cv::BORDER_REFLECT);
    const Box box = truth(frame);
    paste(person_, {box.height / person_.rows, 0, {box.left, box.top}}, picture.bgr, cv::BORDER_TRANSPARENT);
    const int blur = cvRound(std::abs(yaw(frame) - yaw(frame - 1)) / 3);
    if (blur > 1) cv::blur(picture.bgr, picture.bgr, {blur, 1});
    return picture;
  }

 private:
  static void paste(const cv::Mat& part, const Motion& motion, cv::Mat& picture, int border) {
    const cv::Matx23d map(motion.cosine, -motion.sine, motion.shift.x, motion.sine, motion.cosine, motion.shift.y);
    cv::warpAffine(part, picture, map, kSize, cv::INTER_LINEAR, border);
  }

  static cv::Mat drawn_wall() {
    cv::RNG random(1);
    cv::Mat wall(400, 1100, CV_8UC3, cv::Scalar::all(140));
    for (int thing = 0; thing < 500; ++thing) {
      const cv::Rect place(random.uniform(-20, wall.cols), random.uniform(-20, wall.rows), random.uniform(6, 60),
                           random.uniform(6, 60));
      const cv::Scalar tint(random.uniform(-25, 25), random.uniform(-25, 25), random.uniform(-25, 25));
      cv::rectangle(wall, place, cv::Scalar::all(random.uniform(60, 210)) + tint, cv::FILLED);
    }
    cv::GaussianBlur(wall, wall, {}, 1);
    return wall;
  }

  static cv::Mat drawn_person() {
    cv::Mat person(160, 64, CV_8UC3, cv::Scalar::all(150));
    cv::circle(person, {32, 16}, 16, {30, 30, 50}, cv::FILLED);
    cv::circle(person, {32, 21}, 12, {130, 160, 215}, cv::FILLED);
    cv::rectangle(person, cv::Rect(3, 34, 58, 58), {50, 50, 190}, cv::FILLED);
    cv::rectangle(person, cv::Rect(26, 34, 12, 40), {235, 235, 235}, cv::FILLED);
    cv::circle(person, {14, 70}, 7, {40, 200, 220}, cv::FILLED);
    for (const int left : {9, 35}) {
      cv::rectangle(person, cv::Rect(left, 92, 20, 68), {110, 60, 30}, cv::FILLED);
      cv::rectangle(person, cv::Rect(left, 118, 20, 8), {170, 130, 90}, cv::FILLED);
    }
    cv::GaussianBlur(person, person, {}, 1.5);
    return person;
  }

  double share(int frame) const { return 1.0 * frame / walk_.frames; }
  // Its whole part counts the turns.
  double turn_phase(int frame) const { return std::max(share(frame), 0.0) * (walk_.turns + 0.3); }

  double yaw(int frame) const {
    const int turn = cvFloor(turn_phase(frame));
    if (turn >= walk_.turns) return 0;
    const double phase = turn_phase(frame) - turn;
    const double away = std::clamp(std::min(phase - 0.3, 1 - phase) / 0.18, 0.0, 1.0);
    return (turn % 2 ? -170 : 170) * (1 - std::cos(std::numbers::pi * away));
  }

  Motion picture_from_wall(int frame) const {
    const double zoom = std::pow(walk_.wearer_zoom, share(frame)), roll = 0.02 * std::sin(frame / 5.0);
    return {zoom * std::cos(roll),
            zoom * std::sin(roll),
            {kSize.width / 2.0 - yaw(frame) + walk_.zigzag * std::sin(frame / 13.0),
             kSize.height / 2.0 + 3 * std::sin(frame / 3.0)}};
  }

  Walk walk_;
  cv::Mat wall_, person_;
};

}  // namespace egotrack
