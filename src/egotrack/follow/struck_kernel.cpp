#include "egotrack/follow/struck_kernel.h"

#include <algorithm>
#include <cmath>

#include "egotrack/matching/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/follow/struck_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h, which it needs.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Samples::kBlock / 2>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr hn::Rebind<std::int32_t, Floats> ints;
constexpr int kLanes = hn::MaxLanes(floats);
constexpr int kTogether = 4;  // Support vectors that meet two vectors of samples at once, which fills the registers.

void haar_features(const cv::Mat& integral, const FeatureLayout& layout, std::span<const cv::Point> places,
                   Samples& samples) {
  const int row = static_cast<int>(integral.step1());
  std::vector<std::int32_t> at_corners(layout.corners.size() * kLanes);
  for (std::size_t first = 0; first < places.size(); first += kLanes) {
    std::array<std::int32_t, kLanes> offsets;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const cv::Point place = places[std::min(first + lane, places.size() - 1)];
      offsets[lane] = place.y * row + 3 * place.x;
    }
    const auto origins = hn::LoadU(ints, offsets.data());
    std::int32_t* gathered = at_corners.data();
    for (const auto& [x, y, channel] : layout.corners) {
      hn::StoreU(hn::GatherIndex(ints, integral.ptr<std::int32_t>() + y * row + 3 * x + channel, origins), ints,
                 gathered);
      gathered += kLanes;
    }

    int next = 0;
    Vector energy = hn::Set(floats, kHaarNoise * kHaarNoise);
    for (int feature = 0; feature < kStruckFeatures; ++feature) {
      Vector value = hn::Zero(floats);
      for (; next < layout.ends[feature]; ++next) {
        const auto& [corners, weight] = layout.rectangles[next];
        const std::int32_t* at = at_corners.data();
        const auto sum =
            hn::Sub(hn::Add(hn::LoadU(ints, at + corners[0] * kLanes), hn::LoadU(ints, at + corners[3] * kLanes)),
                    hn::Add(hn::LoadU(ints, at + corners[1] * kLanes), hn::LoadU(ints, at + corners[2] * kLanes)));
        value = hn::MulAdd(hn::ConvertTo(floats, sum), hn::Set(floats, weight), value);
      }
      hn::StoreU(value, floats, samples.feature(feature) + samples.count + first);
      if (feature < kHaarFeatures) energy = hn::MulAdd(value, value, energy);
    }

    const Vector gain = hn::Div(hn::Set(floats, kHaarLength), hn::Sqrt(energy));
    for (int feature = 0; feature < kHaarFeatures; ++feature) {
      float* values = samples.feature(feature) + samples.count + first;
      hn::StoreU(hn::Mul(hn::LoadU(floats, values), gain), floats, values);
    }
  }
  samples.count += static_cast<int>(places.size());
}

HWY_INLINE float squared_distance(const FeatureVector& a, const FeatureVector& b) {
  Vector even = hn::Zero(floats), odd = even;
  for (int at = 0; at < kStruckFeatures; at += 2 * kLanes) {
    const Vector first = hn::Sub(hn::LoadU(floats, &a[at]), hn::LoadU(floats, &b[at]));
    const Vector second = hn::Sub(hn::LoadU(floats, &a[at + kLanes]), hn::LoadU(floats, &b[at + kLanes]));
    even = hn::MulAdd(first, first, even);
    odd = hn::MulAdd(second, second, odd);
  }
  return hn::ReduceSum(floats, hn::Add(even, odd));
}

void kernels_with(const FeatureVector& one, std::span<const FeatureVector> others, std::span<double> row) {
  for (std::size_t i = 0; i < others.size(); ++i)
    row[i] = std::exp(-1.0 * kKernelGamma * squared_distance(one, others[i]));
}

// |a - b|^2 = |a|^2 + |b|^2 - 2 a.b makes this a product of matrices. All are first moved by one of the vectors, which
// changes no distance and keeps that subtraction precise.
void weighted_kernels(const Samples& samples, std::span<const FeatureVector> vectors, std::span<const float> weights,
                      std::span<float> sums) {
  const int count = static_cast<int>(vectors.size()), padded = (count + kTogether - 1) / kTogether * kTogether;
  const FeatureVector& origin = vectors.front();
  std::vector<FeatureVector> moved(padded);
  std::vector<float> norms(padded);
  for (int s = 0; s < count; ++s) {
    for (int at = 0; at < kStruckFeatures; at += kLanes) {
      hn::StoreU(hn::Sub(hn::LoadU(floats, &vectors[s][at]), hn::LoadU(floats, &origin[at])), floats, &moved[s][at]);
    }
    norms[s] = squared_distance(vectors[s], origin);
  }

  HWY_ALIGN float block[kStruckFeatures][2][kLanes];
  for (int first = 0; first < samples.count; first += 2 * kLanes) {
    Vector own_norms[2], totals[2];
    for (int half = 0; half < 2; ++half) {
      own_norms[half] = totals[half] = hn::Zero(floats);
      for (int feature = 0; feature < kStruckFeatures; ++feature) {
        const Vector value = hn::Sub(hn::LoadU(floats, samples.feature(feature) + first + half * kLanes),
                                     hn::Set(floats, origin[feature]));
        hn::Store(value, floats, block[feature][half]);
        own_norms[half] = hn::MulAdd(value, value, own_norms[half]);
      }
    }

    for (int s = 0; s < count; s += kTogether) {
      Vector dots[kTogether][2];
      HWY_UNROLL(4)
      for (auto& dot : dots) dot[0] = dot[1] = hn::Zero(floats);
      for (int feature = 0; feature < kStruckFeatures; ++feature) {
        const Vector left = hn::Load(floats, block[feature][0]), right = hn::Load(floats, block[feature][1]);
        HWY_UNROLL(4)
        for (int k = 0; k < kTogether; ++k) {
          const Vector value = hn::Set(floats, moved[s + k][feature]);
          dots[k][0] = hn::MulAdd(left, value, dots[k][0]);
          dots[k][1] = hn::MulAdd(right, value, dots[k][1]);
        }
      }
      HWY_UNROLL(4)
      for (int k = 0; k < kTogether; ++k) {
        const Vector weight = hn::Set(floats, s + k < count ? weights[s + k] : 0);
        HWY_UNROLL(2)
        for (int half = 0; half < 2; ++half) {
          const Vector distance =
              hn::MulAdd(dots[k][half], hn::Set(floats, -2), hn::Add(own_norms[half], hn::Set(floats, norms[s + k])));
          const Vector kernel = hn::Exp(floats, hn::Mul(distance, hn::Set(floats, -kKernelGamma)));
          totals[half] = hn::MulAdd(kernel, weight, totals[half]);
        }
      }
    }

    std::array<float, 2 * kLanes> scores;
    hn::StoreU(totals[0], floats, &scores[0]);
    hn::StoreU(totals[1], floats, &scores[kLanes]);
    std::copy_n(scores.begin(), std::min(2 * kLanes, samples.count - first), sums.begin() + first);
  }
}

}  // namespace
}  // namespace egotrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack {

HWY_EXPORT(haar_features);
HWY_EXPORT(kernels_with);
HWY_EXPORT(weighted_kernels);

void append_features(const cv::Mat& integral, const FeatureLayout& layout, std::span<const cv::Point> places,
                     Samples& samples) {
  HWY_DYNAMIC_DISPATCH(haar_features)(integral, layout, places, samples);
}

void kernel_row(const FeatureVector& one, std::span<const FeatureVector> others, std::span<double> row) {
  HWY_DYNAMIC_DISPATCH(kernels_with)(one, others, row);
}

void kernel_sums(const Samples& samples, std::span<const FeatureVector> vectors, std::span<const float> weights,
                 std::span<float> sums) {
  if (vectors.empty()) {
    std::ranges::fill(sums, 0);
  } else {
    HWY_DYNAMIC_DISPATCH(weighted_kernels)(samples, vectors, weights, sums);
  }
}

}  // namespace egotrack
#endif
