#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "egotrack/core/observation.h"

namespace egotrack {

// The picture with its long side at most `long_side`.
cv::Mat shrunk(const cv::Mat& bgr, int long_side);

// With its brightness spread evenly from black to white, which shows faces in shadow.
cv::Mat equalised(const cv::Mat& bgr);

// Takes faces from the pixels of one copy of a picture to those of another.
void rescale(std::vector<Detection>& faces, cv::Size from, cv::Size to);

// Groups of overlapping candidates, each best first, and the group with the best candidate first.
std::vector<std::vector<Detection>> overlapping_groups(std::vector<Detection> candidates);

// Clips the boxes to the picture, drops the weak and the empty, and puts the best first.
void finish(std::vector<Detection>& faces, cv::Size picture);

}  // namespace egotrack
