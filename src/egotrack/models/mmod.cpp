// dlib's MMOD network (King 2015), the bundled set's face detector. It sees faces of one size only, so it needs a
// pyramid, which would take 0.1 s a photo. A cheap approximation of it, the scout, goes over the pyramid instead, and
// the network itself judges the few places that the scout picks.

#include <numbers>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "egotrack/models/alignment.h"
#include "egotrack/models/bundled.h"
#include "egotrack/models/detection_steps.h"
#include "egotrack/models/face_aligner.h"
#include "egotrack/models/face_networks.h"

namespace egotrack {
namespace {

constexpr int kDecodedSide = 640;
// This sets both the time and the smallest face: a twelfth of the width of a 4:3 picture.
constexpr double kLargestLevelPixels = 768 * 576;
constexpr int kWindow = 80;
constexpr int kSmallestLevelSide = 60;  // Any smaller is all border, where even a blank picture scores.

// The network's margin is 1 on a clear face, and under -1 on nearly all that is no face.
constexpr float kScoutedMargin = -1, kJudgedMargin = -0.7F;

Point cell_centre(double column, double row) { return {8 * column + 14, 8 * row + 14}; }

// Lines the margins up with YuNet's scores, by how many false faces each lets through.
float score_of(double margin) {
  return 0.6 * ramp(margin, -1.5, -1) + 0.15 * ramp(margin, -1, -0.5) + 0.2 * ramp(margin, -0.5, 1);
}

// A weight for mean_box(), which never reaches 0.
float scouting_score(float margin) { return std::exp(0.75F * margin); }

// The network's square runs from the eyebrows to the chin, and is wider than the cheeks.
Box forehead_to_chin(const Box& square) {
  return Box::around(square.centre(), 0.89 * square.width, 1.19 * square.height);
}

// One lens of a pair of glasses, enlarged, can pass for a face.
bool is_part_of_any(const Box& box, const std::vector<Detection>& faces) {
  return std::ranges::any_of(
      faces, [&](const Detection& face) { return intersection(box, face.box).area() > 0.8 * box.area(); });
}

// dlib marks the corners of the eyes and the base of the nose. The rest is placed as on an average face.
Landmarks landmarks_from(const FivePoints& points) {
  constexpr FivePoints in_chip{{{110.96, 46.35}, {89.61, 47.90}, {37.06, 46.37}, {58.41, 47.91}, {74.01, 87.78}}};
  const cv::Matx23d picture_from_chip = similarity_transform(in_chip, points);
  const auto placed = [&](Point point) { return transformed(picture_from_chip, point); };
  const auto between = [](Point a, Point b) { return Point{(a.x + b.x) / 2, (a.y + b.y) / 2}; };
  const Point base = placed(in_chip[4]), tip = placed(kResnetChipLandmarks[2]);
  return {between(points[2], points[3]), between(points[0], points[1]),
          Point{points[4].x + tip.x - base.x, points[4].y + tip.y - base.y}, placed(kResnetChipLandmarks[3]),
          placed(kResnetChipLandmarks[4])};
}

cv::Mat_<float> margins(const Network& network, const cv::Mat& bgr) {
  const cv::Mat output = network.run(picture_tensor(bgr, bgr.size(), Channels::rgb))[0];
  return output.reshape(1, {output.size[2], output.size[3]});
}

class Mmod : public FaceDetector {
 public:
  Mmod(const ModelSet& models, Device device)
      : network_(models.path(kMmodFile), mmod_spec(), device),
        scout_(models.path(kMmodFile).parent_path() / kScoutFile, mmod_spec(), device),
        aligner_(models.path(kAlignerFile)) {}

  std::vector<Detection> detect(const Picture& picture) const override {
    const cv::Mat bgr = equalised(shrunk(picture.bgr, kDecodedSide), 6);
    std::vector<Detection> judged;
    for (const std::vector<Detection>& group : overlapping_groups(scouted(bgr)))
      if (group.front().score > scouting_score(kJudgedMargin)) judged.push_back(judge(bgr, mean_box(group)));

    std::vector<Detection> faces;
    for (const std::vector<Detection>& group : overlapping_groups(std::move(judged))) {
      Detection face = group.front();
      if (face.score < kWeakestScore) break;
      const Box square = std::exchange(face.box, forehead_to_chin(face.box));
      if (is_part_of_any(face.box, faces)) continue;
      face.landmarks = landmarks_from(aligner_.locate(bgr, square));
      faces.push_back(face);
    }
    rescale(faces, bgr.size(), picture.full_size);
    finish(faces, picture.full_size);
    return faces;
  }

  int long_side() const override { return kDecodedSide; }
  Device device() const override { return network_.device(); }

 private:
  // The network's reach, from 0.83 to 1.25 of its window, just spans a step of the square root of two.
  std::vector<Detection> scouted(const cv::Mat& bgr) const {
    std::vector<Detection> candidates;
    cv::Mat level;
    double scale = std::sqrt(kLargestLevelPixels / bgr.total());
    while (scale * std::min(bgr.cols, bgr.rows) >= kSmallestLevelSide) {
      cv::resize(scale >= 0.5 ? bgr : level, level, cv::Size(cv::Size2d(bgr.size()) * scale));
      const cv::Mat_<float> found = margins(scout_, level);
      for (int row = 0; row < found.rows; ++row)
        for (int column = 0; column < found.cols; ++column)
          if (found(row, column) > kScoutedMargin)
            candidates.push_back({.box = Box::around(cell_centre(column, row), kWindow, kWindow).scaled(1 / scale),
                                  .score = scouting_score(found(row, column))});
      scale /= std::numbers::sqrt2;
    }
    return candidates;
  }

  // The network's score for a square, which is moved to where the network likes it best.
  Detection judge(const cv::Mat& bgr, const Box& square) const {
    constexpr int middle_cell = 6, reach = 2;
    const Point middle = cell_centre(middle_cell, middle_cell), centre = square.centre();
    const double scale = kWindow / square.width;
    const int side = 2 * static_cast<int>(middle.x) + 1;
    cv::Mat crop;
    cv::warpAffine(bgr, crop, cv::Matx23d(scale, 0, middle.x - scale * centre.x, 0, scale, middle.y - scale * centre.y),
                   {side, side}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    const cv::Range near(middle_cell - reach, middle_cell + reach + 1);
    const cv::Mat found = margins(network_, crop)(near, near);

    double best = 0;
    cv::minMaxLoc(found, nullptr, &best);
    cv::Mat weights;
    cv::exp(4 * (found - best), weights);
    const cv::Moments mass = cv::moments(weights);
    const Point peak = cell_centre(near.start + mass.m10 / mass.m00, near.start + mass.m01 / mass.m00);
    const Point moved{centre.x + (peak.x - middle.x) / scale, centre.y + (peak.y - middle.y) / scale};
    return {.box = Box::around(moved, square.width, square.height), .score = score_of(best)};
  }

  Network network_, scout_;
  FaceAligner aligner_;
};

}  // namespace

std::unique_ptr<FaceDetector> load_mmod(const ModelSet& models, Device device) {
  return std::make_unique<Mmod>(models, device);
}

}  // namespace egotrack
