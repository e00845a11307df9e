#pragma once
// Kernels that do nothing but keep one arithmetic unit busy.

#include <vector>

#include "flopgate/gemm.hpp"

namespace flopgate::bench {

struct Peak {
  const char* unit;
  Type type;
  /// Launched with `kPeakThreads` threads in each block; takes somewhere to leave its result.
  void (*kernel)(float*);
  double flops_per_block;
};

inline constexpr int kPeakThreads = 256;

std::vector<Peak> portable_peaks();
std::vector<Peak> hopper_peaks();

}  // namespace flopgate::bench
