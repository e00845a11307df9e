#pragma once
// The one Hopper pipeline. Blocks stay on their SMs and take tiles in turn. In each, one producer
// thread keeps a ring of shared-memory stages full by tensor copies, running ahead into the next
// tile, while one or two consumer warpgroups multiply the stages and write the results.

#include <utility>

#include "kernels/cuda/hopper/epilogue.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

/// A place in the ring. Each stage has a barrier that says it is full and one that says it is free.
struct Ring {
  unsigned base;
  int stage = 0;
  int lap = 0;

  __device__ unsigned full() const { return base + 16 * stage; }
  __device__ unsigned free() const { return full() + 8; }
  __device__ unsigned data(const PipelineParams& p) const {
    return base + kBarrierBytes + stage * p.stage_bytes;
  }
  __device__ void advance(const PipelineParams& p) {
    if (++stage == p.stages) {
      stage = 0;
      lap ^= 1;
    }
  }
};

/// This block's part of the units of work.
template <int Width, int Consumers>
struct Schedule {
  int rank;
  int unit;
  int row = 0;
  int column = 0;
  int slice = 0;
  Range steps = {};

  __device__ explicit Schedule(const PipelineParams& p)
      : rank(blockIdx.x % p.cluster), unit(blockIdx.x / p.cluster) {
    locate(p);
  }

  __device__ bool next(const PipelineParams& p) {
    unit += gridDim.x / p.cluster;
    if (unit >= p.units) return false;
    locate(p);
    return true;
  }

 private:
  __device__ void locate(const PipelineParams& p) {
    const int tiles = p.units_m * p.units_n;
    slice = p.slices == 1 ? 0 : unit / tiles;
    const Tile tile = tile_at(unit - slice * tiles, p.units_m, p.units_n, p.band);
    row = (p.pairing == Pairing::share_b ? 2 * tile.m + rank : tile.m) * Width;
    column = (p.pairing == Pairing::share_a ? 2 * tile.n + rank : tile.n) * 64 * Consumers;
    steps = share(p.steps, p.cluster_k == 1 ? slice : slice * p.cluster_k + rank,
                  p.slices * p.cluster_k);
  }
};

/// Loads one input's tile; `half` says which half of a shared tile is this block's, or is negative.
template <int Extent, int Depth>
__device__ __forceinline__ void load_tile(const CUtensorMap& map, bool mn_major, int half, int origin,
                                          int step, unsigned target, unsigned barrier) {
  const auto load = [&](unsigned to, int inner, int outer, int rows) {
    if (half < 0) {
      ptx::tensor_load(to, map, inner, outer, barrier);
    } else {
      const int skipped = half * rows / 2;
      ptx::tensor_load_pair(to + skipped * kRowBytes, map, inner, outer + skipped, barrier);
    }
  };
  if (mn_major) {
#pragma unroll
    for (int slab = 0; slab < ceil_div(Extent, 64); ++slab) {
      load(target + slab * kSlabBytes, origin + 64 * slab, step * Depth, 64);
    }
  } else {
    load(target, step * Depth, origin, Extent);
  }
}

template <Type kType, int Width, int Consumers>
__device__ __forceinline__ void produce(const PipelineParams& p, Ring ring,
                                        Schedule<Width, Consumers> work) {
  constexpr int kDepth = kRowBytes / sizeof(typename Sums<kType, Width>::Input);
  const int half_a = p.pairing == Pairing::share_a ? work.rank : -1;
  const int half_b = p.pairing == Pairing::share_b ? work.rank : -1;
  do {
    for (int step = work.steps.begin; step < work.steps.end; ++step) {
      // On the first lap this passes at once.
      ptx::barrier_wait(ring.free(), ring.lap ^ 1);
      ptx::barrier_expect(ring.full(), p.stage_bytes);
      load_tile<Width, kDepth>(p.a, p.a_mn_major, half_a, work.row, step,
                               ring.data(p) + Consumers * kSlabBytes, ring.full());
      load_tile<64 * Consumers, kDepth>(p.b, p.b_mn_major, half_b, work.column, step, ring.data(p),
                                        ring.full());
      ring.advance(p);
    }
  } while (work.next(p));
}

/// Tells the producers that write to a stage that this warp has done with it.
__device__ __forceinline__ void release(const PipelineParams& p, unsigned barrier) {
  const int lane = threadIdx.x % 32;
  if (p.pairing == Pairing::none) {
    if (lane == 0) ptx::barrier_arrive(barrier);
  } else if (lane < 2) {
    ptx::barrier_arrive_at(barrier, lane);
  }
}

template <Type kType, int Width, int Consumers>
__device__ __forceinline__ void multiply(const PipelineParams& p, Ring& ring, int steps,
                                         int consumer, Sums<kType, Width>& sums) {
  const auto a = [&] { return ptx::tile_descriptor(ring.data(p) + Consumers * kSlabBytes); };
  const auto b = [&] { return ptx::tile_descriptor(ring.data(p) + consumer * kSlabBytes); };
  if constexpr (kType == Type::f32) {
    sums = {};
    for (int step = 0; step < steps; ++step) {
      Sums<kType, Width> part;
      ptx::barrier_wait(ring.full(), ring.lap);
      part.start_split(a(), b());
      ptx::wgmma_wait<0>();
      ptx::pin(part.values);
      release(p, ring.free());
      ring.advance(p);
#pragma unroll
      for (int i = 0; i < Width / 2; ++i) sums.values[i] += part.values[i];
    }
  } else {
    const auto loop = [&]<class A, class B>(A, B) {
      // One stage's products stay in flight while the next stage's are issued.
      unsigned previous = 0;
      int step = 0;
#pragma unroll 1
      do {
        ptx::barrier_wait(ring.full(), ring.lap);
        sums.template start<A::value, B::value>(a(), b(), step > 0);
        ptx::wgmma_wait<1>();
        if (step > 0) release(p, previous);
        previous = ring.free();
        ring.advance(p);
      } while (++step < steps);
      ptx::wgmma_wait<0>();
      ptx::pin(sums.values);
      release(p, previous);
    };
    if constexpr (kType == Type::i8) {
      loop(std::false_type{}, std::false_type{});
    } else {
      with_flags(p.a_mn_major, p.b_mn_major, loop);
    }
  }
}

template <Type kType, int Width, int Consumers>
__global__ void __launch_bounds__(pipeline_threads(kType, Consumers, Width),
                                  fits_twice(kType, Consumers, Width) ? 2 : 1)
    pipeline(const __grid_constant__ PipelineParams p) {
  extern __shared__ __align__(1024) std::byte shared[];
  Ring ring{ptx::shared_address(shared)};
  // The shuffle tells the compiler that a warp agrees on this.
  const int warp = __shfl_sync(~0U, static_cast<int>(threadIdx.x) / 32, 0);
  const int lane = threadIdx.x % 32;
  const bool paired = p.pairing != Pairing::none;
  if (warp == 4 * Consumers && lane == 0) {
    ptx::prefetch(p.a);
    ptx::prefetch(p.b);
    if (p.tensor_stores) ptx::prefetch(p.c);
  }
  if (warp == 0 && lane < p.stages) {
    const Ring place{ring.base, lane};
    ptx::barrier_init(place.full(), 1);
    ptx::barrier_init(place.free(), 4 * Consumers * (paired ? 2 : 1));
    ptx::barrier_publish();
  }
  Schedule<Width, Consumers> work(p);
  __syncthreads();
  if (paired) ptx::cluster_meet();
  ptx::await_previous_kernel();
  if (kType == Type::f32 && p.screen.unfit()) return;

  constexpr bool kMovesRegisters = moves_registers(kType, Consumers, Width);
  if (warp >= 4 * Consumers) {
    if constexpr (kMovesRegisters) ptx::release_registers<40>();
    if (warp == 4 * Consumers && lane == 0) produce<kType>(p, ring, work);
  } else {
    if constexpr (kMovesRegisters) ptx::claim_registers<232>();
    Epilogue<kType, Width, Consumers> epilogue(p, shared + kBarrierBytes);
    do {
      Sums<kType, Width> sums;
      multiply<kType, Width, Consumers>(p, ring, work.steps.end - work.steps.begin, warp / 4, sums);
      epilogue(sums, work.row, work.column, work.slice, work.rank);
    } while (work.next(p));
    epilogue.finish();
    // The other block may still arrive at this one's barriers.
    if (paired) ptx::cluster_meet();
  }
}

template <Type kType>
PipelineFunction pipeline_function(int consumers, int width) {
  PipelineFunction found = nullptr;
  const auto consider = [&]<int Index>(std::integral_constant<int, Index>) {
    constexpr int kConsumers = 1 + Index % 2;
    constexpr int kWidth = 32 + Index / 2 * 32;
    if constexpr (has_width(kType, kConsumers, kWidth)) {
      if (consumers == kConsumers && width == kWidth) found = pipeline<kType, kWidth, kConsumers>;
    }
  };
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (consider(std::integral_constant<int, Index>{}), ...);
  }(std::make_integer_sequence<int, 16>{});
  return found;
}

}  // namespace flopgate::cuda::hopper
