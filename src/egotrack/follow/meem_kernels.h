#pragma once

#include <cstdint>
#include <span>

namespace egotrack::meem {

constexpr int kCodeLength = 16;  // Values for each cell.
constexpr int kRankWindow = 9;   // Pixels a side.
constexpr int kRankBlock = 32;   // count_darker() works on this many pixels at once.

// Where a sample's values lie: in `count` runs of `length`, which is a multiple of kCodeLength, `stride` apart.
struct Runs {
  int count = 1, length = 0, stride = 0;
};

// The dot product of `weights`, which has no gaps between its runs, with each sample.
void dot_products(const float* weights, Runs runs, std::span<const float* const> samples, std::span<float> products);

// For each of a row of windows, how many of its pixels are lower than its middle one. `corner` is the first window's
// top left pixel. The number of `counts` is a multiple of kRankBlock, and each of their windows must be readable.
void count_darker(const std::int8_t* corner, int stride, std::span<std::int8_t> counts);

}  // namespace egotrack::meem
