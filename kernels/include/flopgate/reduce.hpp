#pragma once
// D = alpha * (A_0 + ... + A_{slices - 1}) + beta * C, all m x n and column-major. With beta = 0,
// C is not read. D may be C itself.

#include <cstdint>
#include <span>
#include <string>

#include "flopgate/gemm.hpp"

namespace flopgate {

/// The sum and C are converted to the scalars' type, combined, and converted to the output's.
/// Half slices are summed in float.
struct ReduceTypes {
  Scalar slices = Scalar::f32;
  Scalar output = Scalar::f32;
  Scalar scalars = Scalar::f32;
  bool operator==(const ReduceTypes&) const = default;
};

inline constexpr ReduceTypes kReduceTypes[] = {
    {Scalar::f32, Scalar::f32, Scalar::f32}, {Scalar::f64, Scalar::f64, Scalar::f64},
    {Scalar::f16, Scalar::f16, Scalar::f16}, {Scalar::f32, Scalar::f16, Scalar::f32},
    {Scalar::f32, Scalar::f16, Scalar::f16}, {Scalar::i32, Scalar::i32, Scalar::i32}};

std::string name(ReduceTypes types);

struct ReduceProblem {
  ReduceTypes types = {};
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t slices = 0;
  /// Strides in elements; 0 means no padding.
  std::int64_t lda = 0;
  std::int64_t ldc = 0;
  std::int64_t ldd = 0;
  std::int64_t slice_stride = 0;
  double alpha = 2;
  double beta = 3;
  /// A, C and D will be passed at multiples of this many bytes (a power of two).
  int alignment = 256;

  constexpr Extent a() const { return {m, n, Order::n, lda == 0 ? m : lda}; }
  constexpr Extent c() const { return {m, n, Order::n, ldc == 0 ? m : ldc}; }
  constexpr Extent d() const { return {m, n, Order::n, ldd == 0 ? m : ldd}; }
  constexpr std::int64_t stride() const { return slice_stride == 0 ? a().ld * n : slice_stride; }
};

Refusal invalid(const ReduceProblem& problem);

struct ReduceArgs {
  const void* a = nullptr;
  const void* c = nullptr;
  void* d = nullptr;
  void* workspace = nullptr;
  void* stream = nullptr;
};

using ReducePlan = Plan<ReduceArgs>;
using ReduceKernel = Kernel<ReduceProblem, ReduceArgs>;

/// Every reduction kernel in this build.
std::span<const ReduceKernel> reduce_kernels();

}  // namespace flopgate
