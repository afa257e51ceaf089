#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace egotrack {

// Someone else's 8-bit BGR pixels. For a cv::Mat: {mat.data, mat.cols, mat.rows, mat.step}.
struct PixelView {
  const std::uint8_t* bgr = nullptr;
  int width = 0, height = 0;
  std::size_t stride = 0;  // Bytes from one row to the next.
};

// What deep matching needs of a picture. One descriptor serves every seed.
struct Descriptor {
  int width = 0, height = 0;  // Of the picture, in pixels.
};

// Throws std::invalid_argument for a picture under 2 pixels a side.
Descriptor describe(PixelView picture);

}  // namespace egotrack
