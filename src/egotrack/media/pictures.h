#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "egotrack/core/box.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// What fills the part of a box that lies outside its picture.
enum class Outside { nearest_pixel, black };

// The content of `box`, which is in full-size pixels, scaled to `size`. It shares no memory with the picture.
cv::Mat cut_out(const Picture& picture, const Box& box, cv::Size size, Outside outside = Outside::nearest_pixel);

// Turned clockwise by 0, 90, 180 or 270 degrees.
Picture turned_picture(const Picture& picture, int turn);

// The bytes of a JPEG file. `quality` runs from 1 to 100.
std::string encode_jpeg(const cv::Mat& bgr, int quality = 80);

}  // namespace egotrack
