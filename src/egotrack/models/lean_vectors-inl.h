// What the lean kernels share. Highway includes it once for each instruction set.
#if defined(EGOTRACK_LEAN_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef EGOTRACK_LEAN_VECTORS
#undef EGOTRACK_LEAN_VECTORS
#else
#define EGOTRACK_LEAN_VECTORS
#endif

#include <hwy/highway.h>

#include "egotrack/models/lean_step.h"

HWY_BEFORE_NAMESPACE();
namespace egotrack::lean::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, kPanel> kFloats;
inline constexpr hn::RebindToSigned<decltype(kFloats)> kWords;
inline constexpr int kLanes = hn::MaxLanes(kFloats), kVectors = kPanel / kLanes;
using Floats = hn::Vec<decltype(kFloats)>;
using Words = hn::Vec<decltype(kWords)>;

// Calls `work` with a function of a vector of values and their first channel. It applies the step's activation if that
// is a rectifier, which is cheapest on the way to memory.
HWY_INLINE void with_rectifier(const Step& step, const auto& work) {
  if (step.activation == Activation::relu)
    return work([](Floats x, int /*channel*/) HWY_ATTR { return hn::Max(x, hn::Zero(kFloats)); });
  if (step.activation != Activation::prelu) return work([](Floats x, int /*channel*/) HWY_ATTR { return x; });
  work([slopes = step.slopes.data()](Floats x, int channel)
           HWY_ATTR { return hn::IfNegativeThenElse(x, hn::Mul(x, hn::LoadU(kFloats, slopes + channel)), x); });
}

// 1 + exp(-x), to four digits.
HWY_INLINE Floats logistic_divisor(Floats x) {
  const Floats power = hn::Clamp(hn::Mul(x, hn::Set(kFloats, -1.442695F)), hn::Set(kFloats, -60), hn::Set(kFloats, 60));
  const Floats whole = hn::Round(power), rest = hn::Sub(power, whole);
  Floats series = hn::MulAdd(rest, hn::Set(kFloats, 0.05517167F), hn::Set(kFloats, 0.2426111F));
  series = hn::MulAdd(rest, hn::MulAdd(rest, series, hn::Set(kFloats, 0.6932610F)), hn::Set(kFloats, 0.9999281F));
  const auto bits = hn::Add(hn::BitCast(kWords, series), hn::ShiftLeft<23>(hn::ConvertInRangeTo(kWords, whole)));
  return hn::Add(hn::BitCast(kFloats, bits), hn::Set(kFloats, 1));
}

// The other activations. As a pass of its own, over values that are still in the nearest cache, it has all the
// registers for its constants.
HWY_INLINE void activate_smoothly(Activation activation, float* values, std::size_t count) {
  const auto each = [&](const auto& function) HWY_ATTR {
    for (std::size_t i = 0; i < count; i += kLanes)
      hn::StoreU(function(hn::LoadU(kFloats, values + i)), kFloats, values + i);
  };
  if (activation == Activation::silu) each([](Floats x) HWY_ATTR { return hn::Div(x, logistic_divisor(x)); });
  if (activation == Activation::sigmoid)
    each([](Floats x) HWY_ATTR { return hn::Div(hn::Set(kFloats, 1), logistic_divisor(x)); });
}

}  // namespace egotrack::lean::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
