#pragma once

#include "kernels/cuda/hopper/lookahead.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/hopper.cuh"

namespace flopgate::cuda::hopper {

/// `Threads` of each block deal out the lines, `Depth` elements to each. They stop once the barrier
/// `started` has passed, so that the block's own reads do not queue behind them. A warp keeps
/// together, or the compiler would doubt that it ever meets again.
template <int Depth, int Threads>
__device__ __forceinline__ void look_ahead(const Lookahead& ahead, int warp, unsigned started) {
  const int blocks =
      static_cast<int>(blockIdx.x) < ahead.early_blocks ? ahead.early_blocks : gridDim.x;
#pragma unroll 1
  for (int first = blockIdx.x * Threads + 32 * warp;
       first < ahead.lines && __any_sync(~0U, ptx::barrier_passed(started)) == 0;
       first += blocks * Threads) {
    const int run = ahead.in_run.quotient(first);
    const int within = first - run * ahead.in_run.value();
    const int which = within < ahead.in_run_of_first ? 0 : 1;
    const Input& input = ahead.inputs[which];
    const int index = within - which * ahead.in_run_of_first + threadIdx.x % 32;
    const int down = ahead.lines_across[which].quotient(index);
    const int across = index - down * ahead.lines_across[which].value();
    const int k = run * ahead.run_steps * Depth;
    const int outer = down * ahead.spacing[which] + (input.k_major ? 0 : k);
    const int inner = across * Depth + (input.k_major ? k : 0);
    if (outer < input.outer() && inner < input.inner()) {
      ptx::prefetch_l2(static_cast<const std::byte*>(input.data) +
                       (outer * input.ld + inner) * (kRowBytes / Depth));
    }
    __syncwarp();
  }
}

}  // namespace flopgate::cuda::hopper
