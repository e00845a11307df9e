#pragma once
// Splits a stage of floats into halves where it lies. Each thread takes one row of one input's
// tile; 32 rows fill the same 4 KiB whichever way the input runs, so a warp overwrites only what it
// read.

#include "kernels/cuda/hopper/halves.cuh"
#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/ptx/hopper.cuh"

namespace flopgate::cuda::hopper {

/// B's `N` rows come first in a stage, then A's `M`.
template <int M, int N, int Threads>
class StageSplitter {
  static_assert(M + N <= Threads && M % 32 == 0);

 public:
  /// A warp that has no rows of its own reads the last warp's, which is cheaper than branching.
  __device__ StageSplitter(const PipelineParams& p, int warp)
      : row_(min(32 * warp, M + N - 32) + threadIdx.x % 32),
        mn_major_(32 * warp < N ? p.mn_major_b : p.mn_major_a) {}

  __device__ __forceinline__ void read(const std::byte* stage, Run& values) const {
    if (mn_major_) {
      const std::byte* slab = stage + (row_ & ~31) * kRowBytes;
#pragma unroll
      for (int k = 0; k < kRun; ++k) {
        values[k] = *reinterpret_cast<const float*>(slab + swizzled(k, (row_ & 31) * 4));
      }
    } else {
#pragma unroll
      for (int k = 0; k < kRun; k += 4) {
        const auto four = *reinterpret_cast<const Pack<float, 4>*>(stage + swizzled(row_, 4 * k));
#pragma unroll
        for (int i = 0; i < 4; ++i) values[k + i] = four.at[i];
      }
    }
  }

  /// Waits for all consumers. Returns false, and leaves the floats, if any row is unfit.
  __device__ __forceinline__ bool write(std::byte* stage, const SplitRun& halves) const {
    // The vote tells the compiler that a warp agrees on this.
    if (!__all_sync(~0U, ptx::all_of_first<Threads>(halves.fit))) return false;
    if (M + N == Threads || threadIdx.x < M + N) {
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        *reinterpret_cast<uint4*>(stage + swizzled(row_, 16 * i)) =
            bits_as<uint4>(halves.pieces[i]);
      }
    }
    ptx::fence_shared();
    return true;
  }

 private:
  int row_;
  bool mn_major_;
};

}  // namespace flopgate::cuda::hopper
