#pragma once
// Which Highway targets are compiled, and which of them this CPU can run. Include this before any
// Highway header.
//
// Only Highway's headers are used. Its shared library would tell us the CPU's features, but takes
// 5 ms to load, and the gate starts hundreds of short processes.

#if defined(__x86_64__)
// The targets between and above these add nothing to a float multiply-add.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_SCALAR))
#else
// Tiles are arrays of vectors, which rules out the targets whose vectors have no fixed size.
#define HWY_DISABLED_TARGETS ((HWY_NEON - 1) | HWY_RVV)
#define HWY_COMPILE_ONLY_STATIC
#endif
// The fallback is plain scalar code, which compiles much faster than emulated vectors.
#define HWY_BROKEN_EMU128 1
// Highway's debug assertions would call its library.
#define HWY_IS_DEBUG_BUILD 0

#include <algorithm>
#include <vector>

namespace flopgate::cpu {

/// Of one function's copies, null where not compiled, those that this CPU can run, widest first.
template <class Function>
std::vector<Function> runnable([[maybe_unused]] Function avx3, [[maybe_unused]] Function avx2,
                               [[maybe_unused]] Function ssse3, Function baseline) {
  std::vector<Function> copies;
#if defined(__x86_64__)
  __builtin_cpu_init();
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2");
  const bool has_avx3 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
  if (avx3 && has_avx2 && has_avx3) copies.push_back(avx3);
  if (avx2 && has_avx2) copies.push_back(avx2);
  if (ssse3 && __builtin_cpu_supports("ssse3")) copies.push_back(ssse3);
#endif
  if (std::ranges::count(copies, baseline) == 0) copies.push_back(baseline);
  return copies;
}

}  // namespace flopgate::cpu

#define FLOPGATE_RUNNABLE(function)                                                     \
  ::flopgate::cpu::runnable<decltype(&HWY_STATIC_DISPATCH(function))>(                  \
      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_SSSE3(function), \
      &HWY_STATIC_DISPATCH(function))

/// Unrolls a loop over registers completely, so that the array that it indexes stays in them.
#define FLOPGATE_UNROLL _Pragma("GCC unroll 16")
