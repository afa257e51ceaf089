// From floats to the whole numbers that the lean kernels multiply. Each scale comes from the values at hand, so nothing
// is calibrated, and is chosen so that no sum can overflow. Highway includes this once for each instruction set.
#if defined(EGOTRACK_LEAN_ROUNDING) == defined(HWY_TARGET_TOGGLE)
#ifdef EGOTRACK_LEAN_ROUNDING
#undef EGOTRACK_LEAN_ROUNDING
#else
#define EGOTRACK_LEAN_ROUNDING
#endif

#include <cmath>

#include "egotrack/models/lean_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace egotrack::lean::HWY_NAMESPACE {

inline constexpr hn::Repartition<std::int16_t, decltype(kFloats)> kShorts;
inline constexpr hn::Repartition<std::int8_t, decltype(kFloats)> kBytes;
using Shorts = hn::Vec<decltype(kShorts)>;

inline constexpr int kLargestShort = 4095;

// The unit in which the largest of these values is kLargestShort.
HWY_INLINE float short_unit(const float* values, std::size_t count) {
  const auto magnitudes = [&](std::size_t i) HWY_ATTR { return hn::Abs(hn::LoadU(kFloats, values + i)); };
  Floats largest = hn::Set(kFloats, 1e-20F);
  std::size_t i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes)
    largest = hn::Max(largest, hn::Max(hn::Max(magnitudes(i), magnitudes(i + kLanes)),
                                       hn::Max(magnitudes(i + 2 * kLanes), magnitudes(i + 3 * kLanes))));
  for (; i < count; i += kLanes) largest = hn::Max(largest, hn::Abs(hn::LoadN(kFloats, values + i, count - i)));
  return hn::ReduceMax(kFloats, largest) / kLargestShort;
}

HWY_INLINE void to_shorts(const float* values, std::size_t count, float unit, std::int16_t* HWY_RESTRICT result) {
  // In a float of this size the last bit is worth one, so adding it rounds, and leaves the number in the low bits.
  const Floats per_unit = hn::Set(kFloats, 1 / unit), large = hn::Set(kFloats, 0x1.8p23F);
  const auto whole = [&](Floats x) HWY_ATTR {
    return hn::Sub(hn::BitCast(kWords, hn::MulAdd(x, per_unit, large)), hn::BitCast(kWords, large));
  };
  std::size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes)
    hn::StoreU(hn::OrderedDemote2To(kShorts, whole(hn::LoadU(kFloats, values + i)),
                                    whole(hn::LoadU(kFloats, values + i + kLanes))),
               kShorts, result + i);
  const hn::Rebind<std::int16_t, decltype(kFloats)> narrow;
  for (; i < count; i += kLanes)
    hn::StoreN(hn::DemoteTo(narrow, whole(hn::LoadN(kFloats, values + i, count - i))), narrow, result + i, count - i);
}

// Most processors multiply bytes faster than shorts only if the sums stay in 16 bits. Each such sum takes one half of a
// block: the first two of every four bytes, or the last two. It is at most the product of the lengths of its weights
// and its values, and 181 x 181 just fits. Rounding adds less than 3 to a length.
inline constexpr float kLongestHalfBlock = 181 - 3;

// The instruction takes one side unsigned, so values are raised by this. It also clips the sum of two neighbouring
// products, which is why two neighbouring weights must be no more than this together.
inline constexpr int kValueOffset = 128;

enum class Operand { values, weights };

// Of whole blocks. Returns how many of the shorts' units make one of the bytes'.
template <Operand kOperand>
HWY_INLINE float to_bytes(const std::int16_t* shorts, int count, std::int8_t* HWY_RESTRICT result) {
  const hn::Repartition<std::uint64_t, decltype(kFloats)> both_halves;
  Shorts largest = hn::Set(kShorts, 1);
  std::uint32_t squared_length = 1;
  for (int block = 0; block < count; block += kBlock) {
    Words squares = hn::Zero(kWords);
    HWY_UNROLL(8)
    for (int i = 0; i < kBlock; i += 2 * kLanes) {
      const Shorts some = hn::LoadU(kShorts, shorts + block + i);
      squares = hn::Add(squares, hn::WidenMulPairwiseAdd(kWords, some, some));
      largest = hn::Max(largest, hn::Abs(some));
      if (kOperand == Operand::weights) largest = hn::Max(largest, hn::Abs(hn::Add(some, hn::Reverse2(kShorts, some))));
    }
    const std::uint64_t halves = hn::ReduceSum(both_halves, hn::BitCast(both_halves, squares));
    squared_length = std::max({squared_length, std::uint32_t(halves), std::uint32_t(halves >> 32)});
  }
  const float share = std::min({kLongestHalfBlock / std::sqrt(static_cast<float>(squared_length)),
                                127.0F / hn::ReduceMax(kShorts, largest), 1.0F});
  const auto factor = static_cast<std::int16_t>(share * INT16_MAX);
  const auto scaled = [&](int i) HWY_ATTR {
    return hn::MulFixedPoint15(hn::LoadU(kShorts, shorts + i), hn::Set(kShorts, factor));
  };
  const auto offset = hn::Set(kBytes, static_cast<std::int8_t>(kOperand == Operand::values ? kValueOffset : 0));
  for (int i = 0; i < count; i += 4 * kLanes)
    hn::StoreU(hn::Add(hn::OrderedDemote2To(kBytes, scaled(i), scaled(i + 2 * kLanes)), offset), kBytes, result + i);
  return 0x1p15F / factor;
}

}  // namespace egotrack::lean::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
