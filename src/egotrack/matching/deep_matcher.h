#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "egotrack/core/box.h"
#include "egotrack/core/device.h"
#include "egotrack/matching/descriptor.h"
#include "egotrack/matching/seed.h"

namespace egotrack {

// The seed-sized windows that a search scores. Window (x, y) is centred on pixel (x * step, y * step), and stands for
// every shift of less than `step` pixels from there.
struct WindowGrid {
  int columns = 0, rows = 0;
  int step = 0;  // A quarter of the seed's side.
};

WindowGrid window_grid(int picture_width, int picture_height, int seed_side);

struct Query {
  const Seed* seed = nullptr;
  // A byte for each window of the grid, row by row: 0 where the seed is not to be looked for. Empty means everywhere.
  std::span<const std::uint8_t> mask;
  int peaks = 1;  // The most to return. Their windows lie more than half a seed apart, in x or in y.
};

// A place where the seed fits.
struct Peak {
  float score = 0;  // 0 to 1. The best of unrelated clutter scores about 0.45, and more for a seed of 32.
  Point centre;     // Of the matched patches, in the picture's pixels.
  double size = 1;  // Of what was matched, relative to the seed.

  bool operator==(const Peak&) const = default;
};

// Deep matching (Weinzaepfel et al. 2013, Revaud et al. 2016): how well a seed fits each window of a picture when
// its quarters, and their quarters in turn, may each move a little.
class DeepMatcher {
 public:
  virtual ~DeepMatcher() = default;

  // Each query's peaks, the best first; none if its mask allows no window. Any number of threads may search at once,
  // and a query's answer does not depend on the rest of its batch.
  virtual std::vector<std::vector<Peak>> search(const Descriptor& picture, std::span<const Query> queries) const = 0;
};

// On the CPU a search runs in the thread that calls it. Throws Error if the device cannot be used.
std::unique_ptr<DeepMatcher> make_deep_matcher(Device device);

}  // namespace egotrack
