#pragma once
// wgmma takes bytes only along k. Where a pass through global memory would cost more than it saves,
// the consumers turn MN-major tiles of bytes around inside the stage.

#include "kernels/cuda/hopper/shapes.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/hopper.cuh"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

/// A tile of `Extent` rows is dealt out among `Warps` in pieces of 16 rows by 32 bytes of k. All
/// warps must have read before any writes.
template <int Extent, int Warps>
class StageTransposer {
 public:
  __device__ __forceinline__ void read(unsigned tile) {
    const unsigned thread = ptx::fresh_thread_index();
    // Lanes 8 j to 8 j + 7 give the lines of matrix j, and a lane receives two neighbouring lines.
    // Matrices 0 and 1 between them bring it four neighbours along k, in an order that keeps the
    // eight lines of each matrix in different banks.
    const unsigned member = thread % 8 / 2;
    const unsigned k = thread / 32 % 4 * 32 + thread % 32 / 16 * 16 + 4 * member +
                       2 * ((thread / 8 ^ member / 2) % 2) + thread % 2;
    const unsigned start = tile + k * kRowBytes + (first_row(thread) ^ k % 8 * 16);
#pragma unroll
    for (int i = 0; i < kPieces; ++i) {
      const unsigned row = i * kRowsAtOnce;
      pieces_[i] = ptx::load_transposed((start ^ row % 128) + row / 128 * 128 * kRowBytes);
    }
  }

  __device__ __forceinline__ void write(unsigned tile) const {
    const unsigned thread = ptx::fresh_thread_index();
    const unsigned group = thread % 32 / 4;
    // A lane holds rows 2 group and the next. Half of the lanes store the odd one first, so that a
    // warp's rows fall in different banks.
    const unsigned odd_first = group / 4;
    const unsigned even_bytes = thread % 4 < 2 ? 0x6420 : 0x2064;
#pragma unroll
    for (unsigned turn = 0; turn < 2; ++turn) {
      const unsigned odd = turn ^ odd_first;
      const unsigned row = first_row(thread) + 2 * group + odd;
      const unsigned start =
          tile + row * kRowBytes + ((thread / 32 % 4 * 32 + thread % 4 * 4) ^ row % 8 * 16);
      const unsigned bytes = even_bytes + 0x1111 * odd;
#pragma unroll
      for (int i = 0; i < kPieces; ++i) {
        const unsigned further = i * kRowsAtOnce * kRowBytes;
        ptx::store_shared(start + further, __byte_perm(pieces_[i].x, pieces_[i].y, bytes));
        ptx::store_shared((start ^ 16) + further, __byte_perm(pieces_[i].z, pieces_[i].w, bytes));
      }
    }
  }

 private:
  static constexpr int kRowsAtOnce = 16 * Warps / 4;
  static constexpr int kPieces = Extent / kRowsAtOnce;
  static_assert(Warps == 4 || Warps == 8);

  __device__ static unsigned first_row(unsigned thread) {
    return Warps == 4 ? 0 : thread / 128 * 16;
  }

  uint4 pieces_[kPieces];
};

}  // namespace flopgate::cuda::hopper
