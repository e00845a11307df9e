#pragma once
// C = alpha * A * B + beta * C, with A m x k, B k x n and C m x n. With beta = 0, C is not read.

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "flopgate/kernel.hpp"

namespace flopgate {

/// The inputs' type, then that of the accumulator and C where it differs (int32 for i8).
enum class Type { f32, f64, f16, i8, f16f32, bf16f32 };

std::string_view name(Type type);
Scalar input_scalar(Type type);
Scalar output_scalar(Type type);

struct Layout {
  Order a = Order::n;
  Order b = Order::n;
  Order c = Order::n;
  bool operator==(const Layout&) const = default;
};

inline constexpr Layout kRowMajor{Order::t, Order::t, Order::t};

std::string name(Layout layout);

/// Where the elements of a matrix lie in memory.
struct Extent {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  Order order = Order::n;
  std::int64_t ld = 0;

  /// Elements in one contiguous line, and the number of lines.
  constexpr std::int64_t inner() const { return order == Order::n ? rows : columns; }
  constexpr std::int64_t outer() const { return order == Order::n ? columns : rows; }
  constexpr std::int64_t offset(std::int64_t row, std::int64_t column) const {
    return order == Order::n ? row + column * ld : row * ld + column;
  }
  /// Elements from the first to just past the last.
  constexpr std::int64_t span() const {
    return rows == 0 || columns == 0 ? 0 : (outer() - 1) * ld + inner();
  }
};

struct GemmProblem {
  Type type = Type::f32;
  Layout layout = {};
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  /// Leading dimensions in elements; 0 means no padding.
  std::int64_t lda = 0;
  std::int64_t ldb = 0;
  std::int64_t ldc = 0;
  double alpha = 1;
  double beta = 0;
  /// A, B and C will be passed at multiples of this many bytes (a power of two).
  int alignment = 256;
  /// CPU threads that the kernel may use.
  int threads = 1;

  constexpr Extent a() const { return extent(m, k, layout.a, lda); }
  constexpr Extent b() const { return extent(k, n, layout.b, ldb); }
  constexpr Extent c() const { return extent(m, n, layout.c, ldc); }
  bool operator==(const GemmProblem&) const = default;

 private:
  static constexpr Extent extent(std::int64_t rows, std::int64_t columns, Order order,
                                 std::int64_t ld) {
    Extent result{rows, columns, order, ld};
    if (ld == 0) result.ld = std::max<std::int64_t>(1, result.inner());
    return result;
  }
};

/// What is wrong with a problem whatever the kernel: a negative size, a short leading dimension,
/// a fractional scalar for i8.
Refusal invalid(const GemmProblem& problem);

struct GemmArgs {
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  void* workspace = nullptr;
  /// A cudaStream_t or cnrtQueue_t; unused on a CPU.
  void* stream = nullptr;
};

using GemmPlan = Plan<GemmArgs>;
using GemmKernel = Kernel<GemmProblem, GemmArgs>;

/// Every GEMM kernel in this build.
std::span<const GemmKernel> gemm_kernels();

/// Plans the named kernel. Throws Refused, with the reason, if it cannot take the problem.
GemmPlan plan_gemm(Backend backend, std::string_view kernel, const GemmProblem& problem);

}  // namespace flopgate
