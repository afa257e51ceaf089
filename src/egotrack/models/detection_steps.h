#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "egotrack/core/motion.h"
#include "egotrack/core/observation.h"

namespace egotrack {

// Boxes that overlap more than this are of one face.
inline constexpr double kSameFaceIou = 0.3;

// The picture with its long side at most `long_side`.
cv::Mat shrunk(const cv::Mat& bgr, int long_side);

// With the contrast raised in each of `tiles` x `tiles` parts, which shows faces that are in shadow or backlit.
cv::Mat equalised(const cv::Mat& bgr, int tiles);

// Takes faces from the pixels of one copy of a picture to those of another.
void rescale(std::vector<Detection>& faces, cv::Size from, cv::Size to);

// Takes them from the pixels of a crop to those of its picture.
void move_detections(std::vector<Detection>& faces, const Motion& picture_from_crop);

// Groups of overlapping candidates, each best first, and the group with the best candidate first.
std::vector<std::vector<Detection>> overlapping_groups(std::vector<Detection> candidates,
                                                       double same_iou = kSameFaceIou);

// The mean of a group's boxes, weighted by score. It fits a face better than the best box alone.
Box mean_box(const std::vector<Detection>& group);

// Clips the boxes to the picture, drops the weak and the empty, and puts the best first.
void finish(std::vector<Detection>& faces, cv::Size picture);

}  // namespace egotrack
