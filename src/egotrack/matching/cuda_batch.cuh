#pragma once

#include <cstddef>
#include <cstdint>

#include "egotrack/matching/trace_back.h"

namespace egotrack {

constexpr int kWarpLanes = 32;
constexpr unsigned kWholeWarp = 0xffffffff;

// Seeds of one side against one picture, in the GPU's memory. Their patches follow each other, and so do their maps.
struct Batch {
  SeedSearch first;
  int seeds;

  constexpr SeedSearch operator[](int seed) const {
    SeedSearch match = first;
    match.patches += seed * first.pyramid.maps(0);
    match.maps += static_cast<std::ptrdiff_t>(seed) * first.pyramid.floats();
    return match;
  }
};

constexpr unsigned groups_of(int size, int count) { return (count + size - 1) / size; }

}  // namespace egotrack
