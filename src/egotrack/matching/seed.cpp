#include "egotrack/matching/seed.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>

#include "egotrack/matching/pyramid.h"

namespace egotrack {
namespace {

using Cells = decltype(Patch::cells);
using Bytes = std::array<std::uint8_t, sizeof(Cells)>;

Bytes cut_block(const Descriptor& picture, int left, int top) {
  const CellLayout layout = picture.layout;
  Cells cells;
  for (int i = 0; i < 16; ++i) {
    const int cell = layout.cell(std::clamp(left + i % 4, 0, layout.columns - 1),  //
                                 std::clamp(top + i / 4, 0, layout.rows - 1));
    cells[0][i] = picture.cells[cell];
    cells[1][i] = picture.cells[layout.size() + cell];
  }
  return std::bit_cast<Bytes>(cells);
}

// The largest flatness, which is the patch's scale, that keeps the promise of 16-bit sums.
int flatness_for(const Bytes& block) {
  std::array<int, 4> sums{};
  for (int i = 0; i < block.size(); ++i) sums[i / 64 * 2 + i % 4 / 2] += block[i];
  constexpr int most = 0xffff / 127 - 32 / 2;  // Each of a sum's 32 values may be rounded up by a half.
  return Descriptor::kFlatness * most / std::max(most, std::ranges::max(sums));
}

Patch quantise(Bytes block) {
  const int flatness = flatness_for(block);
  for (std::uint8_t& value : block) value = (value * flatness + Descriptor::kFlatness / 2) / Descriptor::kFlatness;
  const int squares = std::inner_product(block.begin(), block.end(), block.begin(), 16 * flatness * flatness);
  return {.cells = std::bit_cast<Cells>(block),
          .flat_product = 16 * flatness * Descriptor::kFlatness,
          .inverse_norm = 1 / std::sqrt(static_cast<float>(squares))};
}

}  // namespace

Seed cut_seed(const Descriptor& picture, int left, int top, int side) {
  if (side != 64 && side != 32) throw std::invalid_argument("a seed's side is 64 or 32, got " + std::to_string(side));
  const Pyramid pyramid(picture.layout, side);
  const MapPlace centre{(left >> 1) + side / 4, (top >> 1) + side / 4};
  Seed seed{.side = side};
  for (int patch = 0; patch < pyramid.maps(0); ++patch) {
    const MapPlace offset = pyramid.offset(0, patch);
    seed.patches.push_back(quantise(cut_block(picture, centre.x + offset.x - 2, centre.y + offset.y - 2)));
  }
  return seed;
}

}  // namespace egotrack
