#pragma once

#include <array>
#include <span>

#include "egotrack/follow/struck_features.h"

namespace egotrack {

// STRUCK's kernel is exp(-kKernelGamma * |a - b|^2).
constexpr float kKernelGamma = 0.2F;

using FeatureVector = std::array<float, kStruckFeatures>;

// The kernel of `one` with each of `others`.
void kernel_row(const FeatureVector& one, std::span<const FeatureVector> others, std::span<double> row);

// For each sample, the sum over the vectors of their weight times their kernel with it.
void kernel_sums(const Samples& samples, std::span<const FeatureVector> vectors, std::span<const float> weights,
                 std::span<float> sums);

}  // namespace egotrack
