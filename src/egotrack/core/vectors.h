#pragma once

#include <numeric>
#include <span>

namespace egotrack {

// Of two vectors of one size.
inline double dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace egotrack
