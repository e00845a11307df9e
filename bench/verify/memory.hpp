#pragma once
// What verification needs from a backend. None of it shares code with a kernel under test.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "bench/verify/matrix.hpp"

namespace flopgate::bench {

struct Position {
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// One element of A * B and of |A| * |B|, in double precision.
struct Dot {
  double value = 0;
  double magnitude = 0;
};

/// A planned kernel bound to operands. `copy` picks one of the rotating sets of operands.
struct Launch {
  std::function<void(int copy, void* workspace, void* stream)> enqueue;
  std::size_t workspace_bytes = 0;
};

class Memory {
 public:
  virtual ~Memory() = default;

  /// The one area that holds operands, 4 KiB aligned. What it held before is lost. Throws, with
  /// the sizes, if it cannot hold `bytes`.
  virtual std::byte* reserve(double bytes) = 0;
  virtual void set(std::byte* target, std::byte value, std::int64_t bytes) = 0;
  virtual void set_lines(std::byte* target, std::byte value, std::int64_t bytes, std::int64_t lines,
                         std::int64_t pitch) {
    for (std::int64_t line = 0; line < lines; ++line) set(target + line * pitch, value, bytes);
  }
  virtual void copy(std::byte* target, const std::byte* source, std::int64_t bytes) = 0;
  virtual void fill(const Matrix& matrix, const Pattern& pattern) = 0;

  virtual std::vector<double> times(const Matrix& matrix, std::span<const double> vector) = 0;
  virtual std::vector<double> gather(const Matrix& matrix, std::span<const Position> positions) = 0;
  virtual std::vector<Dot> dots(const Matrix& a, const Matrix& b,
                                std::span<const Position> positions) = 0;
  /// The first of the matrix's forbidden bytes that no longer holds poison, as an index.
  virtual std::optional<std::int64_t> first_damage(const Matrix& matrix) = 0;

  /// Launches once on copy 0, with a poisoned workspace, and waits.
  virtual void run(const Launch& launch) = 0;

  /// Fills the matrix, its padding and its guards with poison.
  void poison(const Matrix& matrix) {
    set(matrix.data - matrix.guard, matrix.poison(), matrix.bytes() + 2 * matrix.guard);
    if (!matrix.is_output || matrix.bytes() == 0) return;
    const Extent& extent = matrix.extent;
    const std::int64_t lines = extent.ld == extent.inner() ? 1 : extent.outer();
    const std::int64_t bytes = extent.rows * extent.columns * matrix.element_bytes() / lines;
    set_lines(matrix.data, matrix.undefined(), bytes, lines, extent.ld * matrix.element_bytes());
  }
};

}  // namespace flopgate::bench
