#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "egotrack/core/box.h"

namespace egotrack {

// Grey pictures of floats, each half the size of the one before.
using FlowPyramid = std::vector<cv::Mat>;

FlowPyramid flow_pyramid(const cv::Mat& grey, int levels);

// One point in two pictures.
struct Flow {
  Point from, to;
};

// Pyramidal Lucas-Kanade with a patch of 8x8 pixels, blind to a change of brightness. It finds a point up to about two
// pixels of the smallest level from `guess.to`. Empty if the patch is flat, leaves the picture or looks different.
// OpenCV's lies in a module that loads its neural networks too, at every start of the program.
std::optional<Flow> follow_point(const FlowPyramid& before, const FlowPyramid& after, const Flow& guess);

}  // namespace egotrack
