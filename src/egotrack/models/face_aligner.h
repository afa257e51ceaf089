#pragma once

#include <array>
#include <filesystem>
#include <opencv2/core/mat.hpp>

#include "egotrack/core/box.h"

namespace egotrack {

// The outer and inner corners of the eye on the picture's right, those of the other eye, and the base of the nose.
using FivePoints = std::array<Point, 5>;

// dlib's five-point aligner: stages of regression trees, each of which moves the points a little (Kazemi and
// Sullivan 2014). Trees are no work for ONNX Runtime, so its file holds only their tables.
class FaceAligner {
 public:
  explicit FaceAligner(const std::filesystem::path& path);

  // `face` is a square as dlib's detector gives it. It and the points are in pixels of `bgr`.
  FivePoints locate(const cv::Mat& bgr, const Box& face) const;

 private:
  // Shapes are in shares of the face's box.
  cv::Mat mean_shape_;  // Point, coordinate.
  cv::Mat probes_;      // Stage, probe: the point that it hangs on, and its offset from there in the mean shape.
  cv::Mat splits_;      // Stage, tree, node: two probes, and the difference in brightness above which to go left.
  cv::Mat leaves_;      // Stage, tree, leaf: the move of each coordinate.
};

}  // namespace egotrack
