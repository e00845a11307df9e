#pragma once
// The producers: one thread for each input keeps the ring full, running ahead into the next tile.
// Issuing a copy takes about as long as a small tile's products, so each has a warp of its own and
// a loop with no decisions in it.

#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

/// An MN-major tile is a run of square slabs. Blocks that share a tile each load half of its rows,
/// for both.
template <class I, bool IsA>
__device__ __forceinline__ void produce(const PipelineParams& p, const CUtensorMap& map,
                                        bool mn_major, Ring ring, Schedule<I::M, I::N> work) {
  constexpr int kExtent = IsA ? I::M : I::N;
  const int bit = IsA ? 1 : rank_bit_m(p);
  const auto blocks = static_cast<std::uint16_t>(1 << work.rank | 1 << (work.rank ^ bit));
  const auto loop = [&]<class MnMajor, class Shared>(MnMajor, Shared) {
    constexpr int kRows = MnMajor::value ? I::kDepth : kExtent;
    const int skipped = Shared::value && (work.rank & bit) != 0 ? kRows / 2 : 0;
    const unsigned start = ring.base + (IsA ? p.offset_a : 0) + skipped * kRowBytes;
    const auto each_box = [&](int k, auto visit) {
      const int origin = IsA ? work.row : work.column;
#pragma unroll
      for (int first = 0; first < kExtent; first += kRows) {
        visit(first, MnMajor::value ? origin + first : k, (MnMajor::value ? k : origin) + skipped);
      }
    };
    // Everything that the first copy needs is made ready before the wait.
    each_box(work.steps.begin * I::kDepth,
             [&](int, int inner, int outer) { ptx::tensor_prefetch(map, inner, outer); });
    ptx::await_previous_kernel();
    do {
#pragma unroll 1
      for (int k = work.steps.begin * I::kDepth; k < work.steps.end * I::kDepth; k += I::kDepth) {
        // On the first lap this passes at once.
        ptx::barrier_wait(ring.free(), ring.lap ^ 1);
        ptx::barrier_expect(ring.full(), round_up(kExtent, kRows) * kRowBytes);
        each_box(k, [&](int first, int inner, int outer) {
          const unsigned target = start + ring.offset(p) + first * kRowBytes;
          if constexpr (Shared::value) {
            ptx::tensor_multicast(target, map, inner, outer, ring.full(), blocks);
          } else {
            ptx::tensor_load(target, map, inner, outer, ring.full());
          }
        });
        ring.advance(p);
      }
    } while (work.next(p));
  };
  with_flags(mn_major, IsA ? p.sharing.a : p.sharing.b, loop);
  // Neighbours release stages at this block's barriers, so it must not exit until they all have.
  if (IsA && p.sharing.blocks() > 1) {
#pragma unroll 1
    for (int stage = 0; stage < p.stages; ++stage, ring.advance(p)) {
      ptx::barrier_wait(ring.free(), ring.lap ^ 1);
    }
  }
}

}  // namespace flopgate::cuda::hopper
