#pragma once
// The producers: one thread for each input keeps the ring full, running ahead into the next tile.
// Issuing a copy takes about as long as a small tile's products, so each has a warp of its own and
// a loop with few decisions in it.

#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

/// An MN-major tile is a run of square slabs. Blocks that share a tile each load a part of its
/// rows, for all.
template <class I, bool IsA>
__device__ __forceinline__ void produce(const PipelineParams& p, const CUtensorMap& map,
                                        bool mn_major, Ring ring, Schedule<I::M, I::N> work) {
  constexpr int kExtent = IsA ? I::M : I::N;
  const int sharing = IsA ? p.sharing.a : p.sharing.b;
  const int place = IsA ? place_along_n(p, work.rank) : place_along_m(p, work.rank);
  const auto blocks =
      static_cast<std::uint16_t>(IsA ? p.sharers_a << (work.rank - place)
                                     : p.sharers_b << (work.rank - (place << p.sharing.a)));
  const std::uint64_t policy = ptx::l2_policy(IsA ? p.a_passes : p.b_passes);
  const auto loop = [&]<class MnMajor, class Shared>(MnMajor, Shared) {
    constexpr int kRows = MnMajor::value ? I::kDepth : kExtent;
    const int rows = IsA || MnMajor::value ? kRows : p.rows_b;
    const int skipped = Shared::value ? place * (rows >> sharing) : 0;
    const unsigned start = ring.base + (IsA ? p.offset_a : 0) + skipped * kRowBytes;
    const auto each_box = [&](int k, auto visit) {
      const int origin = IsA ? work.row : work.column;
#pragma unroll
      for (int first = 0; first < kExtent; first += kRows) {
        visit(first, MnMajor::value ? origin + first : k, (MnMajor::value ? k : origin) + skipped);
      }
    };
    each_box(work.steps.begin * I::kDepth,
             [&](int, int inner, int outer) { ptx::tensor_prefetch(map, inner, outer); });
    int taken = 0;
    int stride = I::kDepth;
    do {
      int k = (stride > 0 ? work.steps.begin : work.steps.end - 1) * I::kDepth;
#pragma unroll 1
      for (const int goal = taken + work.steps.end - work.steps.begin; taken < goal; k += stride) {
        // On the first lap this passes at once.
        ptx::barrier_wait(ring.free(), ring.lap ^ 1);
        ptx::barrier_expect(ring.full(), ceil_div(kExtent, kRows) * rows * kRowBytes);
        // Everything else that the first copy needs is ready before the wait.
        const unsigned stage = start + ring.offset(p);
        ptx::await_previous_kernel_if(taken == 0);
        each_box(k, [&](int first, int inner, int outer) {
          const unsigned target = stage + first * kRowBytes;
          if constexpr (Shared::value) {
            ptx::tensor_multicast(target, map, inner, outer, ring.full(), blocks, policy);
          } else {
            ptx::tensor_load(target, map, inner, outer, ring.full(), policy);
          }
        });
        ring.advance(p);
        if (!IsA) ptx::barrier_arrive(ring.base + kStartedOffset, taken == 0);
        if (taken++ == p.ahead.quiet_steps) ptx::admit_next_kernel();
      }
      if (p.zigzags) stride = -stride;
    } while (work.next(p));
    ptx::admit_next_kernel();
  };
  with_flags(mn_major, sharing > 0, loop);
  // Neighbours release stages at this block's barriers, so it must not exit until they all have.
  if (IsA && p.sharing.blocks() > 1) {
#pragma unroll 1
    for (int stage = 0; stage < p.stages; ++stage, ring.advance(p)) {
      ptx::barrier_wait(ring.free(), ring.lap ^ 1);
    }
  }
}

}  // namespace flopgate::cuda::hopper
