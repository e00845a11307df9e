#pragma once
// The vector code of `auto`, compiled once for each instruction set.

#include <cstdint>
#include <span>
#include <string_view>

namespace flopgate::cpu {

using Index = std::int64_t;

/// Floats in a cache line.
inline constexpr Index kLine = 16;

/// One thread's share of C = alpha * A * B + beta * C, all row-major. No size is zero.
struct Operands {
  Index m, n, k;
  const float* a;
  const float* b;
  float* c;
  Index lda, ldb, ldc;
  float alpha, beta;
  float* workspace;
};

enum class Method {
  /// Tiles of C in registers, B read where it lies: for a B that the cache holds.
  tiles,
  /// The same on blocks of B copied into the workspace: for many rows.
  packed,
  /// B read once, in the order of memory: for few rows and a large B.
  stream,
  /// Vectors along k: for a C narrower than one vector. The others need n >= lanes.
  dots,
};

/// B is taken in blocks of at most `depth` rows and about `width` columns. `dots` takes all the
/// columns, and `stream` all the rows.
struct Blocking {
  Method method = Method::tiles;
  Index depth = 0;
  Index width = 0;
  /// Whether `stream` and `packed` should spend load slots on prefetching B.
  bool prefetch = false;
  /// Whether `stream` should keep A in registers, where it fits. That visits the sums more often.
  bool held = false;
  /// Whether `stream` prefetches a whole page ahead.
  bool far = false;
};

struct Isa {
  std::string_view name;
  int lanes = 0;
  /// The shape of the register tile for many rows.
  int tile_rows = 0;
  int tile_columns = 0;
  void (*multiply)(const Operands&, const Blocking&) = nullptr;
  /// The floats of workspace that `multiply` needs for m rows.
  Index (*workspace)(Index m, const Blocking&) = nullptr;
};

/// The instruction sets that this CPU can run, widest first.
std::span<const Isa> isas();

}  // namespace flopgate::cpu
