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

/// Shared memory holds the barriers, the stages, then the warps' buffers for results.
inline constexpr int kBarrierBytes = 1024;
inline constexpr int kBufferBytes = 16 * kRowBytes;
/// The padding of a tile of partial sums, in elements; it avoids bank conflicts.
inline constexpr int kPartialPadding = 8;

struct Source {
  CUtensorMap map;
  bool mn_major;
};

struct Sources {
  Source a;
  Source b;
};

struct PipelineParams {
  Output output;
  /// Whether `c` is set, and results leave by tensor copies.
  bool tensor_stores;
  Sharing sharing;
  int cluster, clusters, cluster_k, slices;
  /// A unit is what one cluster does at a time: its tiles, over one slice of k.
  int units_m, units_n, units, band;
  int steps;
  /// A's tile starts `offset_a` bytes into a stage.
  int stages, stage_bytes, offset_a, buffers;
  /// For split floats: what undoes the scaling of each row of A and column of B.
  const float* scale_a;
  const float* scale_b;
  Screen screen;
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

  /// `halves` is for f32 under wgmma.
  void launch(const Pointers& inputs, const Halves& halves, const Output& output,
              void* stream) const;

 private:
  Sources describe(const Pointers& pointers, const Input& a, const Input& b) const;

  Type type_;
  Choice choice_;
  Input a_;
  Input b_;
  PipelineParams params_;
  Launcher<PipelineParams> launcher_;
};

}  // namespace flopgate::cuda::hopper
