#pragma once

#include <span>
#include <utility>
#include <vector>

namespace egotrack {

// Pairs each vector's index with those of the `count` later vectors that have the largest dot product with it, if that
// is at least `least`. The vectors must have one size.
std::vector<std::pair<int, int>> nearest_pairs(std::span<const std::span<const float>> vectors, int count, float least);

}  // namespace egotrack
