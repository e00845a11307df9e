#pragma once
// Matrices under test, and the seeded values that fill them. Everything is constexpr, so that the
// host and the GPU share it.

#include <cstddef>
#include <cstdint>

#include "flopgate/gemm.hpp"

namespace flopgate::bench {

/// A matrix in some backend's memory, with `guard` bytes of poison on either side.
struct Matrix {
  std::byte* data = nullptr;
  Scalar scalar = Scalar::f32;
  Extent extent;
  std::int64_t guard = 0;
  bool is_output = false;

  constexpr std::int64_t element_bytes() const {
    return static_cast<std::int64_t>(size_of(scalar));
  }
  constexpr std::int64_t bytes() const { return extent.span() * element_bytes(); }

  /// All ones is NaN in every floating type; integers get a value far from any result.
  constexpr std::byte undefined() const {
    return scalar == Scalar::i8 || scalar == Scalar::i32 ? std::byte{0x5B} : std::byte{0xFF};
  }
  /// What the guards and the padding hold. An output's are finite: a stray write is often a NaN
  /// computed from a stray read, and would leave a NaN guard as it was.
  constexpr std::byte poison() const { return is_output ? std::byte{0x3C} : undefined(); }

  /// The bytes that no kernel may write: both guards, then the padding after each line.
  constexpr std::int64_t forbidden_bytes() const {
    return 2 * guard + bytes() - extent.rows * extent.columns * element_bytes();
  }
  /// The offset from `data` of one of those.
  constexpr std::int64_t forbidden_offset(std::int64_t index) const {
    if (index < guard) return index - guard;
    if (index < 2 * guard) return bytes() + index - guard;
    const std::int64_t line = extent.ld * element_bytes();
    const std::int64_t used = extent.inner() * element_bytes();
    index -= 2 * guard;
    return index / (line - used) * line + used + index % (line - used);
  }

  constexpr Matrix moved(std::int64_t distance) const {
    return {data + distance, scalar, extent, guard, is_output};
  }
};

/// Mixes all 64 bits, so that neighbouring indices give unrelated values.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 31) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ x >> 29) * 0xBF58476D1CE4E5B9ULL;
  return x ^ x >> 32;
}

/// A seeded value for each position, whatever the layout.
struct Pattern {
  std::uint64_t seed = 0;
  /// Non-zero integers within +-range, so that any dropped product shows; reals in [-1, 1) if 0.
  int range = 0;
  /// Thinning leaves zeros except where (k / k_step + other index + phase) % period == 0.
  std::int64_t period = 1;
  std::int64_t k_step = 1;
  std::int64_t phase = 0;
  bool k_is_row = false;

  constexpr double at(std::int64_t row, std::int64_t column) const {
    if (period > 1) {
      const std::int64_t sum = k_is_row ? row / k_step + column : column / k_step + row;
      if ((sum + phase) % period != 0) return 0;
    }
    const std::uint64_t bits =
        scramble((static_cast<std::uint64_t>(row) << 32) + column + seed * 0xD1342543DE82EF95ULL);
    if (range == 0) return static_cast<double>(static_cast<std::int64_t>(bits) >> 10) * 0x1p-53;
    const int value = static_cast<int>((bits >> 32) * static_cast<std::uint64_t>(2 * range) >> 32);
    return value - range + (value >= range ? 1 : 0);
  }
};

/// Half the gap between 1 and the next value; 0 for integers.
constexpr double unit_roundoff(Scalar scalar) {
  switch (scalar) {
    case Scalar::f16:
      return 0x1p-11;
    case Scalar::bf16:
      return 0x1p-8;
    case Scalar::f32:
      return 0x1p-24;
    case Scalar::f64:
      return 0x1p-53;
    default:
      return 0;
  }
}

}  // namespace flopgate::bench
