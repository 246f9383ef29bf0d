// The instruction sets that Highway compiles for. Include this before any of its headers.
//
// On x86 these are AVX-512, AVX2 and the portable fallback. Vectors whose size is unknown when
// compiling are left out, since the kernels keep arrays of them.
#pragma once

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
