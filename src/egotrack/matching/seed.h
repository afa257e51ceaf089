#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "egotrack/matching/descriptor.h"

namespace egotrack {

// 4x4 cells of a seed. Its cosine with a block of a picture is
//   (flat_product + the sum of products of their bytes) * the block's inverse norm * inverse_norm.
// A cosine ignores scale, so a patch is scaled down until the products of a plane's first two directions, and of its
// last two, sum to less than 2^16 with any block. Processors without a dot-product instruction can then add in 16 bits,
// which is half as fast again.
struct Patch {
  std::array<std::array<std::uint32_t, 16>, 2> cells;  // For each plane, row by row.
  std::int32_t flat_product;                           // The ninth direction's share.
  float inverse_norm;
};

// A square of a picture, ready to be looked for in others. It is about 8 kB, and does not need its descriptor again.
struct Seed {
  int side = 0;                // 64 or 32 pixels.
  std::vector<Patch> patches;  // The leaves of the tree of quarters: see pyramid.h.
};

// Descriptors are at half resolution, so an odd `left` or `top` is rounded down. Where the square hangs over the
// picture's edge, the edge is repeated. Throws std::invalid_argument for another side than 64 or 32.
Seed cut_seed(const Descriptor& picture, int left, int top, int side);

}  // namespace egotrack
