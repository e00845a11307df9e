#pragma once
// Loops that do nothing but what one unit of a core can do, on its widest vectors.

#include <cstdint>
#include <span>
#include <string_view>

namespace flopgate::bench {

struct CpuProbes {
  std::string_view isa;
  /// The floating-point operations in one round of `multiply_add`.
  double flops_per_round = 0;
  /// Repeats x += x * factor on several vectors, and returns the sum of all their lanes.
  float (*multiply_add)(std::int64_t rounds, float factor) = nullptr;
  /// The sum of `data`, whose size is a multiple of `kProbeUnit`.
  float (*sum)(std::span<const float> data) = nullptr;
};

inline constexpr std::size_t kProbeUnit = 256;

CpuProbes cpu_probes();

}  // namespace flopgate::bench
