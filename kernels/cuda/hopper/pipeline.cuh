#pragma once
// The one Hopper pipeline. Blocks stay on their SMs and take tiles in turn. In each, two producer
// threads keep a ring of shared-memory stages full by tensor copies, while up to twelve consumer
// warps multiply the stages and write the results.

#include <utility>

#include "kernels/cuda/hopper/consumer.cuh"
#include "kernels/cuda/hopper/epilogue.cuh"
#include "kernels/cuda/hopper/producer.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

template <class I>
__global__ void __launch_bounds__(I::kThreads, I::kFitsTwice ? 2 : 1)
    pipeline(const __grid_constant__ PipelineParams p) {
  extern __shared__ __align__(1024) std::byte shared[];
  const Ring ring{ptx::shared_address(shared)};
  // The shuffle tells the compiler that a warp agrees on this.
  const int warp = __shfl_sync(~0U, static_cast<int>(threadIdx.x) / 32, 0);
  const int lane = threadIdx.x % 32;
  const bool paired = p.sharing.blocks() > 1;
  if (warp == I::kWarps && lane == 0) {
    const Sources& likely = I::kSplits ? p.halves : p.sources;
    ptx::prefetch(likely.a.map);
    ptx::prefetch(likely.b.map);
    if (p.tensor_stores) ptx::prefetch(p.c);
  }
  if (warp == 0 && lane < p.stages) {
    const Ring place{ring.base, lane};
    ptx::barrier_init(place.full(), 2);
    ptx::barrier_init(place.free(), I::kWarps * writers(p));
    ptx::barrier_publish();
  }
  Schedule<I::M, I::N> work(p);
  __syncthreads();
  if (paired) ptx::cluster_meet();
  ptx::await_previous_kernel();
  // A stage of floats is as large and as deep as a stage of their halves, so either fits the ring.
  const bool halves = I::kSplits && !p.screen.unfit();

  if (warp >= I::kWarps) {
    if constexpr (I::kMovesRegisters) ptx::release_registers<I::kWarps == 8 ? 40 : 32>();
    const Sources& sources = halves ? p.halves : p.sources;
    if (warp == I::kWarps) {
      if (ptx::elect()) produce<I, true>(p, sources.a, ring, work);
    } else if (warp == I::kWarps + 1) {
      if (ptx::elect()) produce<I, false>(p, sources.b, ring, work);
    }
  } else {
    if constexpr (I::kMovesRegisters) ptx::claim_registers<I::kWarps == 8 ? 232 : 160>();
    Consumer<I> consumer(p, shared, ring, warp, work.rank);
    Epilogue<I> epilogue(p, shared + kBarrierBytes, warp);
    bool more = false;
    do {
      typename I::Band bands[I::kBands];
      const auto now = work;
      const int steps = now.steps.end - now.steps.begin;
      if constexpr (I::kEngine == Engine::wgmma && !I::kSplits) {
        consumer.by_wgmma(steps, bands[0], [&] { more = work.next(p); });
        epilogue(bands, now.row, now.column, now.slice, now.rank);
      } else {
        if (!halves) {
          consumer.by_dmma(steps, bands);
        } else if constexpr (I::kSplits) {
          consumer.by_halves(steps, bands[0]);
          epilogue.unscale(bands[0], now.row, now.column);
        }
        epilogue(bands, now.row, now.column, now.slice, now.rank);
        more = work.next(p);
      }
    } while (more);
    epilogue.finish();
  }
}

template <Type kType, Engine kEngine>
PipelineFunction pipeline_function(const Shape& shape) {
  PipelineFunction found = nullptr;
  const auto consider = [&]<int Index>(std::integral_constant<int, Index>) {
    if constexpr (kShapes[Index].engine == kEngine && serves(kShapes[Index], kType)) {
      if (shape == kShapes[Index]) found = pipeline<Instance<kType, Index>>;
    }
  };
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (consider(std::integral_constant<int, Index>{}), ...);
  }(std::make_integer_sequence<int, kShapes.size()>{});
  return found;
}

}  // namespace flopgate::cuda::hopper
