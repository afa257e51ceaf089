#include "egotrack/media/video_colours.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "egotrack/media/video_colours.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace egotrack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<std::uint8_t> kBytes;
constexpr hn::ScalableTag<std::int16_t> kShorts;
constexpr hn::Rebind<std::uint8_t, decltype(kShorts)> kHalfBytes;
using Shorts = hn::Vec<decltype(kShorts)>;
constexpr int kLanes = hn::MaxLanes(kBytes);

// Samples are held in 128ths and factors in 8192ths, so that a fixed-point product is in 32nds of a level.
struct Factors {
  Shorts black, luma, blue, green_by_blue, green_by_red, red;
};

Factors factors_of(const ColourCoding& coding) {
  const double r = coding.red_weight, b = coding.blue_weight, g = 1 - r - b, chroma = 255 / coding.chroma_span();
  const auto factor = [](double value) { return hn::Set(kShorts, cvRound(8192 * value)); };
  return {hn::Set(kShorts, cvRound(128 * coding.black())),
          factor(255 / coding.luma_span()),
          factor(2 * (1 - b) * chroma),
          factor(-2 * (1 - b) * b / g * chroma),
          factor(-2 * (1 - r) * r / g * chroma),
          factor(2 * (1 - r) * chroma)};
}

// One vector of pixels. The even and the odd ones are worked on apart, as each pair shares its colour differences.
HWY_INLINE void convert(const Factors& f, const std::uint8_t* luma, const std::uint8_t* blue, const std::uint8_t* red,
                        std::uint8_t* bgr) {
  const auto difference = [](const std::uint8_t* samples) {
    return hn::ShiftLeft<7>(hn::Sub(hn::PromoteTo(kShorts, hn::LoadU(kHalfBytes, samples)), hn::Set(kShorts, 128)));
  };
  const auto level = [&](Shorts samples) {
    return hn::Add(hn::MulFixedPoint15(hn::Sub(hn::ShiftLeft<7>(samples), f.black), f.luma), hn::Set(kShorts, 16));
  };
  const auto pairs = hn::LoadU(kBytes, luma);
  const Shorts even = level(hn::PromoteEvenTo(kShorts, pairs)), odd = level(hn::PromoteOddTo(kShorts, pairs));
  const auto channel = [&](Shorts offset) {
    const auto byte = [&](Shorts grey) {
      return hn::Clamp(hn::ShiftRight<5>(hn::Add(grey, offset)), hn::Zero(kShorts), hn::Set(kShorts, 255));
    };
    return hn::BitCast(kBytes, hn::Or(byte(even), hn::ShiftLeft<8>(byte(odd))));
  };
  const Shorts u = difference(blue), v = difference(red);
  hn::StoreInterleaved3(
      channel(hn::MulFixedPoint15(u, f.blue)),
      channel(hn::Add(hn::MulFixedPoint15(u, f.green_by_blue), hn::MulFixedPoint15(v, f.green_by_red))),
      channel(hn::MulFixedPoint15(v, f.red)), kBytes, bgr);
}

void convert_rows(const Planes& planes, cv::Mat& bgr) {
  const Factors factors = factors_of(planes.coding);
  const int whole = bgr.cols - bgr.cols % kLanes, rest = bgr.cols - whole;
  for (int row = 0; row < bgr.rows; ++row) {
    const std::uint8_t *luma = planes.luma.ptr(row), *blue = planes.blue.ptr(row / 2), *red = planes.red.ptr(row / 2);
    std::uint8_t* out = bgr.ptr(row);
    for (int x = 0; x < whole; x += kLanes) convert(factors, luma + x, blue + x / 2, red + x / 2, out + 3 * x);
    if (rest == 0) continue;

    std::uint8_t last[3][kLanes] = {}, last_out[3 * kLanes];
    std::memcpy(last[0], luma + whole, rest);
    std::memcpy(last[1], blue + whole / 2, (rest + 1) / 2);
    std::memcpy(last[2], red + whole / 2, (rest + 1) / 2);
    convert(factors, last[0], last[1], last[2], last_out);
    std::memcpy(out + 3 * whole, last_out, 3 * rest);
  }
}

}  // namespace
}  // namespace egotrack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace egotrack {

HWY_EXPORT(convert_rows);

cv::Mat decoded_colours(const Planes& planes) {
  cv::Mat bgr(planes.luma.size(), CV_8UC3);
  HWY_DYNAMIC_DISPATCH(convert_rows)(planes, bgr);
  return bgr;
}

}  // namespace egotrack
#endif
