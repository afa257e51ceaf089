#pragma once

#include "egotrack/matching/descriptor.h"

namespace egotrack {

// A square of a picture, ready to be looked for in others. It is about 8 kB, and does not need its descriptor again.
struct Seed {
  int side = 0;  // 64 or 32 pixels.
};

// Descriptors are at half resolution, so an odd `left` or `top` is rounded down. Where the square hangs over the
// picture's edge, the edge is repeated.
Seed cut_seed(const Descriptor& picture, int left, int top, int side);

}  // namespace egotrack
