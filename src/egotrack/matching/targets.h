#pragma once

// Include this before Highway. Each instruction set is compiled apart, and these add nothing that the kernels use to
// the ones that remain. SVE's vectors cannot be kept in arrays; its processors have NEON as well.
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
