#pragma once
// What the host tells the pipeline.
//
// Tensor-core instructions hand each thread neighbouring columns, and C is column-major, so the
// pipeline computes the transpose: B supplies an instruction's rows, and A its columns.

#include <cuda.h>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/hopper/prepare.hpp"

namespace flopgate::cuda::hopper {

/// Shared memory holds a header, the stages, then the warps' buffers for results.
inline constexpr int kHeaderBytes = 1024;
/// After the stages' barriers, the header has one for a cluster's partial sums, one that ends the
/// look ahead, a gap, and the scales of floats that are split in their stages.
inline constexpr int kLandedOffset = 256;
inline constexpr int kStartedOffset = 264;
inline constexpr int kUnusedOffset = 272;
inline constexpr int kScalesOffset = 512;
inline constexpr int kBufferBytes = 16 * kRowBytes;
/// The padding of a column of partial sums, in bytes; it avoids bank conflicts.
inline constexpr int kPartialPadding = 64;

struct Lookahead {
  static constexpr int kThreads = 64;
  /// An input that a pass beforehand writes is in L2 already, and is left empty here.
  Input inputs[2];
  int lines;
};

/// The previous kernel needs L2 too.
constexpr int lookahead_bytes(const Device& device) { return device.l2_bytes / 3; }

struct Sources {
  CUtensorMap a;
  CUtensorMap b;
};

/// What a block needs first comes first: each line of this costs it a cache miss.
struct PipelineParams {
  Sharing sharing;
  bool mn_major_a, mn_major_b;
  /// Whether `c` is set, and results leave by tensor copies.
  bool tensor_stores;
  bool prepares;
  /// A's tile starts `offset_a` bytes into a stage.
  int stages, stage_bytes, offset_a, buffers;
  /// A unit is what one cluster does at a time: its tiles, over one slice of k.
  int units, clusters, cluster_k, k;
  Divisor units_in_slice;
  TileOrder order;
  Shares steps;
  /// Of a tile, for each block that sums a part of k.
  Divisor columns_each;
  Output output;
  /// For floats that were split first.
  const Unscale* scale_a;
  const Unscale* scale_b;
  Screen screen;
  Lookahead ahead;
  Sources sources;
  Sources halves;
  CUtensorMap c;
};

using PipelineFunction = void (*)(PipelineParams);

// Each type and engine is compiled in a unit of its own.
template <Type, Engine>
PipelineFunction pipeline_function(const Shape& shape);

/// Inputs must be aligned.
class Pipeline {
 public:
  Pipeline(const GemmProblem& problem, const Choice& choice, const Input& a, const Input& b);

  /// `halves` is for floats that were split first.
  void launch(const Pointers& inputs, const Halves& halves, const Output& output,
              void* stream) const;

 private:
  Sources describe(const Pointers& pointers, const Input& a, const Input& b) const;

  Type type_;
  Choice choice_;
  Input a_;
  Input b_;
  /// Whether L2 fetches two lines at a time, which speeds thin, large problems and slows small
  /// ones.
  bool streams_;
  PipelineParams params_;
  Launcher<PipelineParams> launcher_;
};

}  // namespace flopgate::cuda::hopper
