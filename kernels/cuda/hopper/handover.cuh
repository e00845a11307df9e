#pragma once
// Passes a leg's sums, through the workspace, to the same warp of the block that has the last leg.

#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

/// A parcel is a line with a mark, and a warp's registers as they are. The workspace may hold
/// anything, so the mark is 64 arbitrary bits; whoever takes the parcel erases it.
inline constexpr std::uint64_t kParcelMark = 0xFFF5'C29B'7FA3'E61DULL;

/// Returns whether `bands` now hold the tile's totals.
template <class I>
__device__ __forceinline__ bool hand_over(const PipelineParams& p, const Schedule<I::M, I::N>& work,
                                          int warp, typename I::Band (&bands)[I::kBands]) {
  if (work.relayed < 0) return true;
  if (work.row + I::first_row(warp) >= p.output.m ||
      work.column + I::first_column(warp) >= p.output.n) {
    return false;
  }
  using Register = typename I::Band::Register;
  using Piece = Pack<Register, 16 / sizeof(Register)>;
  constexpr int kLength = 16 / sizeof(Register);
  constexpr int kPieces = I::Band::kCount / kLength;
  constexpr int kBytes = kRowBytes + 32 * sizeof(bands);
  const int lane = ptx::fresh_thread_index() % 32;
  const int earlier = p.relay.legs() - 1;
  const int first = (((work.relayed << p.sharing.bits()) + work.rank) * I::kWarps + warp) * earlier;
  const auto mark = [&](int leg) {
    return reinterpret_cast<std::uint64_t*>(p.parcels + (first + leg) * kBytes);
  };
  const auto each_piece = [&](int leg, auto visit) {
    Piece* pieces = reinterpret_cast<Piece*>(p.parcels + (first + leg) * kBytes + kRowBytes) + lane;
#pragma unroll
    for (int i = 0; i < I::kBands * kPieces; ++i) {
      visit(pieces[32 * i], bands[i / kPieces], i % kPieces * kLength);
    }
  };
  if (work.leg < earlier) {
    each_piece(work.leg, [](Piece& target, const typename I::Band& band, int index) {
      Piece piece;
#pragma unroll
      for (int e = 0; e < kLength; ++e) piece.at[e] = band.values[index + e];
      target = piece;
    });
    __syncwarp();
    if (lane == 0) ptx::store_release(mark(work.leg), kParcelMark);
    return false;
  }
  // The vote tells the compiler that a warp agrees on when to go on.
  std::uint64_t* watched = mark(min(lane, earlier - 1));
  while (__all_sync(~0U, ptx::load_acquire(watched) == kParcelMark) == 0) continue;
  __syncwarp();
  if (lane < earlier) *watched = 0;
#pragma unroll 1
  for (int leg = 0; leg < earlier; ++leg) {
    each_piece(leg, [](const Piece& source, typename I::Band& band, int index) {
      const Piece piece = source;
#pragma unroll
      for (int e = 0; e < kLength; ++e) band.add(index + e, piece.at[e]);
    });
  }
  return true;
}

}  // namespace flopgate::cuda::hopper
