#include "egotrack/follow/meem_kernels.h"

#include <algorithm>

#include "egotrack/matching/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/follow/meem_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::meem::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void dot_products_kernel(const float* weights, Runs runs, std::span<const float* const> samples,
                         std::span<float> products) {
  constexpr hn::CappedTag<float, kCodeLength> floats;
  constexpr int lanes = hn::MaxLanes(floats);
  constexpr int together = 8;  // Samples that share each load of the weights, and keep the multipliers busy.
  const int count = samples.size();
  for (int first = 0; first < count; first += together) {
    const float* values[together];
    hn::Vec<decltype(floats)> sums[together];
    HWY_UNROLL(8)
    for (int i = 0; i < together; ++i) {
      values[i] = samples[std::min(first + i, count - 1)];
      sums[i] = hn::Zero(floats);
    }
    const float* weight = weights;
    for (std::ptrdiff_t run = 0; run < runs.count; ++run) {
      for (auto at = run * runs.stride, end = at + runs.length; at < end; at += lanes, weight += lanes) {
        const auto factor = hn::LoadU(floats, weight);
        HWY_UNROLL(8)
        for (int i = 0; i < together; ++i) sums[i] = hn::MulAdd(factor, hn::LoadU(floats, values[i] + at), sums[i]);
      }
    }
    HWY_UNROLL(8)
    for (int i = 0; i < together; ++i) products[std::min(first + i, count - 1)] = hn::ReduceSum(floats, sums[i]);
  }
}

void count_darker_kernel(const std::int8_t* corner, int stride, std::span<std::int8_t> counts) {
  constexpr hn::CappedTag<std::int8_t, kRankBlock> bytes;
  for (std::size_t at = 0; at < counts.size(); at += hn::MaxLanes(bytes)) {
    const auto middle = hn::LoadU(bytes, corner + at + kRankWindow / 2 * (stride + 1));
    auto count = hn::Zero(bytes);
    for (int y = 0; y < kRankWindow; ++y) {
      for (int x = 0; x < kRankWindow; ++x) {
        const auto darker = hn::Lt(hn::LoadU(bytes, corner + at + y * stride + x), middle);
        count = hn::Sub(count, hn::VecFromMask(bytes, darker));  // True is -1.
      }
    }
    hn::StoreU(count, bytes, &counts[at]);
  }
}

}  // namespace
}  // namespace egotrack::meem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack::meem {

HWY_EXPORT(dot_products_kernel);
HWY_EXPORT(count_darker_kernel);

void dot_products(const float* weights, Runs runs, std::span<const float* const> samples, std::span<float> products) {
  HWY_DYNAMIC_DISPATCH(dot_products_kernel)(weights, runs, samples, products);
}

void count_darker(const std::int8_t* corner, int stride, std::span<std::int8_t> counts) {
  HWY_DYNAMIC_DISPATCH(count_darker_kernel)(corner, stride, counts);
}

}  // namespace egotrack::meem
#endif
