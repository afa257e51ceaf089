#pragma once

// The kernels keep arrays of vectors, which scalable ones cannot be. The other targets would only take time to compile.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
