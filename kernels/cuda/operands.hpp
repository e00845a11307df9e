#pragma once
// A GEMM as its kernels see it: two inputs that each run along k, and an output.

#include <cstdint>
#include <type_traits>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/tile_order.hpp"

namespace flopgate::cuda {

/// A (with `extent` = m) or B (with `extent` = n).
struct Input {
  const void* data = nullptr;
  std::int64_t ld = 0;
  int extent = 0;
  int k = 0;
  /// Contiguous along k, rather than along m or n.
  bool k_major = false;
  /// Every line starts on a 16-byte boundary.
  bool aligned = false;

  constexpr int inner() const { return k_major ? k : extent; }
  constexpr int outer() const { return k_major ? extent : k; }
};

inline bool lines_aligned(const GemmProblem& problem, const Extent& extent, Scalar scalar) {
  return problem.alignment >= 16 && extent.ld * size_of(scalar) % 16 == 0;
}

inline Input input_a(const GemmProblem& problem) {
  return {nullptr,
          problem.a().ld,
          static_cast<int>(problem.m),
          static_cast<int>(problem.k),
          problem.layout.a == Order::t,
          lines_aligned(problem, problem.a(), input_scalar(problem.type))};
}

inline Input input_b(const GemmProblem& problem) {
  return {nullptr,
          problem.b().ld,
          static_cast<int>(problem.n),
          static_cast<int>(problem.k),
          problem.layout.b == Order::n,
          lines_aligned(problem, problem.b(), input_scalar(problem.type))};
}

/// C, or the slices of partial sums that stand in for it under split-K.
struct Output {
  void* data = nullptr;
  std::int64_t ld = 0;
  std::int64_t slice_stride = 0;
  int m = 0;
  int n = 0;
  double alpha = 1;
  double beta = 0;
  /// Every column starts on a 16-byte boundary.
  bool aligned = false;
};

/// The parameter of a kernel whose blocks each own one tile of C, over one slice of k.
struct TileGrid {
  Input a;
  Input b;
  Output c;
  TileOrder tiles;
  Shares steps;
};

/// Calls `visit` with two run-time flags turned into types.
template <class Visit>
constexpr auto with_flags(bool first, bool second, Visit visit) {
  constexpr std::true_type kYes;
  constexpr std::false_type kNo;
  if (first) return second ? visit(kYes, kYes) : visit(kYes, kNo);
  return second ? visit(kNo, kYes) : visit(kNo, kNo);
}

}  // namespace flopgate::cuda
