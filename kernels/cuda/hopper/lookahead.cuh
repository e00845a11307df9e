#pragma once
// What a block does while the stream's previous kernel is still running. It may not read its inputs
// yet, but it may have L2 fetch them: whatever that kernel then writes to them lands in L2 too.

#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/hopper.cuh"

namespace flopgate::cuda::hopper {

/// The grid's threads deal out the inputs' cache lines in the order of k, `Depth` elements to a
/// line. They stop once the barrier `started` has passed, so that the block's own copies do not
/// queue behind them.
template <int Depth>
__device__ __forceinline__ void look_ahead(const Lookahead& ahead, unsigned started) {
  const int lines_a = round_up(ahead.inputs[0].extent, Depth);
  const int lines = lines_a + round_up(ahead.inputs[1].extent, Depth);
#pragma unroll 1
  for (int line = blockIdx.x * Lookahead::kThreads + threadIdx.x;
       line < ahead.lines && !ptx::barrier_passed(started);
       line += gridDim.x * Lookahead::kThreads) {
    const int k = line / lines * Depth;
    const bool second = line % lines >= lines_a;
    const Input& input = ahead.inputs[second ? 1 : 0];
    const int index = line % lines - (second ? lines_a : 0);
    const int across = ceil_div(input.extent, Depth);
    const int outer = input.k_major ? index : k + index / across;
    const int inner = input.k_major ? k : index % across * Depth;
    if (outer < input.outer()) {
      ptx::prefetch_l2(static_cast<const std::byte*>(input.data) +
                       (outer * input.ld + inner) * (kRowBytes / Depth));
    }
  }
}

}  // namespace flopgate::cuda::hopper
