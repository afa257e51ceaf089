#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace egotrack {

// The descriptor that events are found on: histograms of colour and of edges, 234 floats. The picture may have any
// size.
std::vector<float> describe_scene(const cv::Mat& bgr);

// False for a dark or covered frame, of which nobody could tell who was there. A face that is detected in such a
// frame proves otherwise.
bool is_usable(const cv::Mat& bgr);

}  // namespace egotrack
