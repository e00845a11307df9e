#pragma once
// A user's row-major kernel, "mine", with one mistake planted. The CPU and the GPU share the code.

#include <bit>
#include <cstdint>
#include <string>

#include "flopgate/bench.hpp"

namespace flopgate::test {

enum class Mistake {
  none,
  a_transposed,
  b_transposed,
  c_transposed,
  row_edge_unguarded,
  column_edge_unguarded,
  k_edge_unguarded,
  k_tail_dropped,
  alpha_ignored,
  beta_ignored,
  c_read_when_beta_is_0,
  stride_ignored,
  write_past_the_end,
  result_kept,
  b_kept,
  tf32,
  wrong_stream,
};

inline constexpr int kTile = 16;

constexpr std::int64_t whole_tiles(std::int64_t size) { return (size + kTile - 1) / kTile * kTile; }

/// Rounds to ten bits of mantissa, as a tensor core's input does.
constexpr float to_tf32(float value) {
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000U) & ~0x1FFFU);
}

/// The work of one thread of a grid of whole tiles.
constexpr void compute(const Gemm<float>& g, std::int64_t i, std::int64_t j, Mistake mistake) {
  using enum Mistake;
  if (i >= g.m && mistake != row_edge_unguarded) return;
  if (j >= g.n && mistake != column_edge_unguarded) return;
  std::int64_t depth = mistake == k_edge_unguarded ? whole_tiles(g.k) : g.k;
  if (mistake == k_tail_dropped) depth -= depth % kTile;
  const std::int64_t ldb = mistake == stride_ignored ? g.n : g.ldb;

  float sum = 0;
  for (std::int64_t p = 0; p < depth; ++p) {
    const float a = mistake == a_transposed ? g.a[p * g.lda + i] : g.a[i * g.lda + p];
    const float b = mistake == b_transposed ? g.b[j * ldb + p] : g.b[p * ldb + j];
    sum += mistake == tf32 ? to_tf32(a) * to_tf32(b) : a * b;
  }
  float* c = g.c + (mistake == c_transposed ? j * g.ldc + i : i * g.ldc + j);
  const bool reads_c = mistake == c_read_when_beta_is_0 || (g.beta != 0 && mistake != beta_ignored);
  *c = (mistake == alpha_ignored ? sum : g.alpha * sum) + (reads_c ? g.beta * *c : 0);
  if (mistake == write_past_the_end && i == g.m - 1 && j == g.n - 1) c[1] = 0;
}

/// Whether a cache keyed on everything but the operands' contents would hit.
constexpr bool same_call(const Gemm<float>& x, const Gemm<float>& y) {
  return x.a == y.a && x.b == y.b && x.m == y.m && x.n == y.n && x.k == y.k && x.ldb == y.ldb &&
         x.alpha == y.alpha && x.beta == y.beta;
}

// Each test program has its own backend.
GemmKernel guest(Mistake mistake);
bool has_device();

}  // namespace flopgate::test
