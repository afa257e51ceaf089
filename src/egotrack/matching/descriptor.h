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

// Where a descriptor's cells lie in its arrays. A cell stands for 2x2 pixels. The 4x4 cells from (x - 2, y - 2) on are
// the block at place (x, y), so there is one more place than cells each way, and two cells of margin repeat the edge.
struct CellLayout {
  int columns = 0, rows = 0;  // Of cells.

  // Kernels work on whole vectors and tiles, and may read this far past the margin.
  static constexpr int kSpareRows = 4, kSpareCells = 64;

  constexpr int stride() const { return columns + 4; }
  constexpr int size() const { return (rows + 4 + 2 * kSpareRows) * stride() + kSpareCells; }
  constexpr int place(int x, int y) const { return (y + kSpareRows) * stride() + x; }  // And its block's first cell.
  constexpr int cell(int x, int y) const { return place(x + 2, y + 2); }
};

// What deep matching needs of a picture: how strongly its brightness rises in each of eight directions. One descriptor
// serves every seed.
struct Descriptor {
  // A ninth direction is constant, so that flat matches flat and noise matches nothing. It is 0.3 of the strongest
  // rise, and so sets the scale of the others: 0 to 127.
  static constexpr int kFlatness = 38;

  int width = 0, height = 0;  // Of the picture, in pixels.
  CellLayout layout;
  std::vector<std::uint32_t> cells;  // Two planes. A word holds four directions of a cell, a byte each.
  std::vector<float> inverse_norms;  // Of each place's block, and 0 where there is no place.
};

// Throws std::invalid_argument for a picture with a side under 2 or over 32,768 pixels, or of over 64 megapixels.
Descriptor describe(PixelView picture);

}  // namespace egotrack
