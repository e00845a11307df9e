#pragma once
// What the host tells the wgmma pipeline.
//
// wgmma hands each thread neighbouring columns, and C is column-major, so the pipeline computes the
// transpose: B supplies wgmma's 64 rows to each consumer warpgroup, and A its N columns.

#include <cuda.h>

#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/hopper/screen.hpp"
#include "kernels/cuda/operands.hpp"

namespace flopgate::cuda::hopper {

/// Every tile row in shared memory is this long, and swizzled.
inline constexpr int kRowBytes = 128;
/// 64 rows: a consumer's share of B, and a slab of an MN-major tile.
inline constexpr int kSlabBytes = 64 * kRowBytes;
/// Shared memory holds the barriers, the stages, then the warps' buffers for results.
inline constexpr int kBarrierBytes = 1024;
inline constexpr int kBufferBytes = 16 * kRowBytes;
/// The padding of a tile of partial sums, in elements; it avoids bank conflicts.
inline constexpr int kPartialPadding = 8;

/// The tile widths (along m) that are compiled, for one and for two consumer warpgroups.
constexpr bool has_width(Type type, int consumers, int width) {
  // f32 needs a second set of sums.
  const int widest = type == Type::f32 ? 192 : 256;
  if (width % 32 != 0 || width > widest) return false;
  return consumers == 2 || width == 32 || width % 64 == 0;
}

/// Registers that a consumer thread spends on sums.
constexpr int sum_registers(Type type, int width) {
  if (type == Type::f32) return width;
  return type == Type::f16 ? width / 4 : width / 2;
}

/// Whether two blocks' registers fit on an SM.
constexpr bool fits_twice(Type type, int consumers, int width) {
  return sum_registers(type, width) <= (consumers == 1 ? 128 : 64);
}

/// Wide sums need the producer's registers, which only a whole warpgroup can hand over.
constexpr bool moves_registers(Type type, int consumers, int width) {
  return consumers == 2 && sum_registers(type, width) > 96;
}

constexpr int pipeline_threads(Type type, int consumers, int width) {
  return 128 * consumers + (moves_registers(type, consumers, width) ? 128 : 32);
}

struct PipelineParams {
  CUtensorMap a;
  CUtensorMap b;
  CUtensorMap c;
  Output output;
  bool a_mn_major, b_mn_major;
  /// Whether `c` is set, and results leave by tensor copies.
  bool tensor_stores;
  Pairing pairing;
  int cluster, cluster_k, slices;
  /// A unit is what one cluster does at a time: one or two tiles, over one slice of k.
  int units_m, units_n, units, band;
  int steps;
  int stages, stage_bytes, buffers;
  /// For f32: what each row of A and column of B must be multiplied by to undo its scaling.
  const float* scale_a;
  const float* scale_b;
  Screen screen;
};

using PipelineFunction = void (*)(PipelineParams);

// Each type is compiled in a unit of its own.
template <Type>
PipelineFunction pipeline_function(int consumers, int width);

/// Inputs must be aligned, and K-major unless their elements have 16 bits.
class Pipeline {
 public:
  Pipeline(Type type, const Choice& choice, const Input& a, const Input& b);

  void launch(const void* a, const void* b, const Output& output, void* stream,
              const float* scale_a = nullptr, const float* scale_b = nullptr,
              Screen screen = {}) const;

 private:
  Type type_;
  Choice choice_;
  Input a_;
  Input b_;
  PipelineParams params_;
  Launcher<PipelineParams> launcher_;
  unsigned blocks_;
};

}  // namespace flopgate::cuda::hopper
