#pragma once
// What the host tells the pipeline.
//
// Tensor-core instructions hand each thread neighbouring columns, and C is column-major, so the
// pipeline computes the transpose: B supplies an instruction's rows, and A its columns.

#include <cuda.h>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/hopper/lookahead.hpp"
#include "kernels/cuda/hopper/prepare.hpp"
#include "kernels/cuda/hopper/relay.hpp"

namespace flopgate::cuda::hopper {

/// Shared memory holds a header, the stages, then the warps' buffers for results.
inline constexpr int kHeaderBytes = 1024;
/// After the stages' barriers, the header has one for a cluster's partial sums, one that ends the
/// look ahead, a gap, and the splitters' barriers and flags.
inline constexpr int kLandedOffset = 256;
inline constexpr int kStartedOffset = 264;
inline constexpr int kUnusedOffset = 272;
inline constexpr int kSplitOffset = 512;
/// A splitter keeps the scales of up to eight stages after the buffers.
inline constexpr int kScalesBytes = 2048;
inline constexpr int kBufferBytes = 16 * kRowBytes;
/// The padding of a column of partial sums, in bytes; it avoids bank conflicts.
inline constexpr int kPartialPadding = 64;

struct Sources {
  CUtensorMap a;
  CUtensorMap b;
};

/// What a block needs first comes first: each line of this costs it a cache miss.
struct PipelineParams {
  Sharing sharing;
  /// The ranks that share each input with the cluster's first block, as bits.
  std::uint16_t sharers_a, sharers_b;
  bool mn_major_a, mn_major_b;
  /// Whether every other tile of a block runs through k backwards. It then starts with the end of
  /// the panels that it has in common with the wave before, which is what L2 still holds of them.
  bool zigzags;
  /// Whether `c` is set, and results leave by tensor copies.
  bool tensor_stores;
  /// Whether L2 gives an operand up first. A streamed input should not push out what the next
  /// launch looks ahead at, and a C that overflows L2 should not push out the inputs.
  bool a_passes, b_passes, c_passes;
  /// Whether alpha is not 1, and whether a block's last tile can take the short way out.
  bool scales, concludes;
  /// A's tile starts `offset_a` bytes into a stage.
  int stages, stage_bytes, offset_a, buffers, offset_scales, rows_b;
  /// A unit is what one cluster does at a time: its tiles, over one slice of k.
  int units, clusters, cluster_k, k;
  Divisor units_in_slice;
  TileOrder order;
  Shares steps;
  Relay relay;
  std::byte* parcels;
  /// Those of a tile that can lie within C, and how many each block of a cluster sums.
  int columns;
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

  /// For the sums that a relay hands over.
  std::size_t parcel_bytes() const;

  /// `halves` is for floats that were split first.
  void launch(const Pointers& inputs, const Halves& halves, const Output& output, void* parcels,
              void* stream) const;

 private:
  Sources describe(const Pointers& pointers, const Input& a, const Input& b) const;

  Type type_;
  Choice choice_;
  Input a_;
  Input b_;
  PipelineParams params_;
  Launcher<PipelineParams> launcher_;
  unsigned blocks_ = 0;
};

}  // namespace flopgate::cuda::hopper
