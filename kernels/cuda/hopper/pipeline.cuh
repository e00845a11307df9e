#pragma once
// The one Hopper pipeline. Blocks stay on their SMs and take tiles in turn. In each, two producer
// threads keep a ring of shared-memory stages full by tensor copies, while up to twelve consumer
// warps multiply the stages and write the results. Four more warps may split floats on the way.

#include <utility>

#include "kernels/cuda/hopper/consumer.cuh"
#include "kernels/cuda/hopper/epilogue.cuh"
#include "kernels/cuda/hopper/handover.cuh"
#include "kernels/cuda/hopper/lookahead.cuh"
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
  const unsigned started = ring.base + kStartedOffset;
  // Reading the parameters' lines side by side spares later misses, one after another.
  if (warp == 2 && lane * 64 < offsetof(PipelineParams, sources)) {
    reinterpret_cast<volatile int*>(shared + kUnusedOffset)[lane] =
        reinterpret_cast<const int*>(&p)[lane * 16];
  }
  if (warp == I::kWarps && lane == 0) {
    const Sources& likely = I::kTakesHalves ? p.halves : p.sources;
    ptx::prefetch(likely.a);
    ptx::prefetch(likely.b);
    if (p.tensor_stores) ptx::prefetch(p.c);
  }
  if (warp == 0 && lane < p.stages) {
    if (lane == 0) {
      ptx::barrier_init(started, 1);
      ptx::barrier_init(ring.base + kLandedOffset, 1);
    }
    const Ring place{ring.base, lane};
    ptx::barrier_init(place.full(), 2);
    ptx::barrier_init(place.free(), I::kWarps * I::kArrivals * writers(p));
    if (I::kEngine == Engine::splitter) ptx::barrier_init(place.split(), 4 * I::kArrivals);
    ptx::barrier_publish();
  }
  const Schedule<I::M, I::N> first(p);
  __syncthreads();
  if (paired) ptx::cluster_meet();
  // A stage of floats is as large and as deep as a stage of their halves, so either fits the ring.
  bool halves = false;
  if constexpr (I::kTakesHalves) {
    ptx::await_previous_kernel_if(true);
    halves = !p.screen.unfit();
  }

  if (I::kEngine == Engine::splitter && warp >= I::kWarps + 4) {
    if constexpr (I::kEngine == Engine::splitter) {
      if constexpr (I::kRegisters.moved()) ptx::release_registers<I::kRegisters.splitter>();
      if (p.mn_major_a) {
        split_stages<I, true>(p, shared, ring, warp % 4);
      } else {
        split_stages<I, false>(p, shared, ring, warp % 4);
      }
    }
  } else if (warp >= I::kWarps) {
    if constexpr (I::kRegisters.moved()) ptx::release_registers<I::kRegisters.producer>();
    const Sources& sources = halves ? p.halves : p.sources;
    if (warp == I::kWarps) {
      if (ptx::elect()) produce<I, true>(p, sources.a, !halves && p.mn_major_a, ring, first);
    } else if (warp == I::kWarps + 1) {
      if (ptx::elect()) produce<I, false>(p, sources.b, !halves && p.mn_major_b, ring, first);
    }
  } else {
    if (warp < 4) look_ahead<I::kDepth, 4 * 32>(p.ahead, warp, started);
    const bool admits = p.ahead.quiet_steps == 0;
    ptx::await_previous_kernel_if(true);
    if (admits) ptx::admit_next_kernel();
    if constexpr (I::kRegisters.moved()) ptx::claim_registers<I::kRegisters.consumer>();
    // What lives across a trade of registers must fit the producers' few, so it is made afresh.
    Schedule<I::M, I::N> work = I::kRegisters.moved() ? Schedule<I::M, I::N>(p) : first;
    Consumer<I> consumer(p, shared, ring, warp);
    Epilogue<I> epilogue(p, shared + kHeaderBytes, warp);
    bool more = false;
    do {
      const auto now = work;
      int steps = now.steps.end - now.steps.begin;
      const bool concludes = p.concludes && now.ends_whole(p);
      const auto deliver = [&](typename I::Band(&bands)[I::kBands]) {
        if (concludes) {
          epilogue.conclude(bands, now.row, now.column);
        } else if (hand_over<I>(p, now, warp, bands)) {
          epilogue(bands, now.row, now.column, now.slice, now.rank, more);
        }
      };
      if constexpr (I::kEngine == Engine::wgmma && !I::kTakesHalves) {
        typename I::Band bands[I::kBands];
        consumer.by_wgmma(now.steps, bands[0], epilogue, [&] { more = work.next(p); });
        deliver(bands);
      } else {
        typename I::Band bands[I::kBands] = {};
        if constexpr (I::kEngine == Engine::splitter) {
          steps = p.mn_major_b
                      ? consumer.template by_splitting<true>(now.steps, now.column, bands[0])
                      : consumer.template by_splitting<false>(now.steps, now.column, bands[0]);
          if (steps > 0) consumer.by_dmma(steps, bands);
        } else if (!halves) {
          consumer.by_dmma(steps, bands);
        } else if constexpr (I::kTakesHalves) {
          consumer.by_halves(steps, now.row, now.column, bands[0]);
        }
        deliver(bands);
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
