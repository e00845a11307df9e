#pragma once
// The ways in which a consumer warp multiplies a tile's stages. Each takes at least one step.

#include "kernels/cuda/hopper/dmma_sums.cuh"
#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/hopper/stage_splitter.cuh"
#include "kernels/cuda/hopper/transpose.cuh"

namespace flopgate::cuda::hopper {

/// Tells the producers that a warp has done with a stage: lane i reports to the i-th block that
/// writes to this one's stages. Each loop makes its own, or the tightest would spill everyone's.
template <class I>
class Release {
 public:
  __device__ Release(const PipelineParams& p, Ring ring) {
    const int lane = ptx::fresh_thread_index() % 32;
    reports_ = lane < writers(p);
    ring_ =
        ptx::address_in(ptx::rank_in_cluster() ^ (reports_ ? writer_bits(p, lane) : 0), ring.base);
  }

  __device__ __forceinline__ void operator()(int stage, bool done = true) const {
    ptx::barrier_arrive(Ring{ring_, stage}.free(), reports_ && done, I::kArrivals);
  }

 private:
  bool reports_;
  unsigned ring_;
};

template <class I>
class Consumer {
 public:
  using Bands = typename I::Band[I::kBands];

  __device__ Consumer(const PipelineParams& p, std::byte* shared, Ring ring, int warp)
      : p(p), shared(shared), ring(ring), warp(warp) {}

  /// After each of the first few steps, `backlog` stores a piece of the tile before. `meanwhile`
  /// runs during the last.
  template <class Backlog, class Meanwhile>
  __device__ __forceinline__ void by_wgmma(Range steps, typename I::Band& sums, Backlog& backlog,
                                           Meanwhile meanwhile) {
    const Release<I> release(p, ring);
    const int last = steps.end - 1;
    // A lone warpgroup keeps one stage's products in flight while it starts the next stage's.
    // Several keep the tensor cores busy between them, and so free each stage a step sooner.
    constexpr bool kLags = I::kWarps == 4;
    const auto loop = [&]<class A, class B>(A, B) {
      constexpr bool kBytes = I::kType == Type::i8;
      constexpr bool kTransposes = kBytes && (A::value || B::value);
      int previous = 0;
      int step = steps.begin;
      const auto start = [&](int valid) {
        ptx::barrier_wait(ring.full(), ring.lap);
        if constexpr (kTransposes) transpose_stage<A::value, B::value>();
        sums.template start<A::value && !kBytes, B::value && !kBytes>(
            descriptor_a(), descriptor_b(), valid, step > steps.begin);
      };
      const auto whole_step = [&] {
        start(4);
        ptx::wgmma_wait<kLags ? 1 : 0>();
        release(kLags ? previous : ring.stage, !kLags || step > steps.begin);
        previous = ring.stage;
        ring.advance(p);
      };
      backlog.trickle([&] {
        if (kTransposes || step >= last) return;
        whole_step();
        ++step;
      });
#pragma unroll 1
      for (; step < last; ++step) whole_step();
      start(ceil_div(p.k - last * I::kDepth, I::kDepth / 4));
      meanwhile();
      ptx::wgmma_wait<0>();
      ptx::pin(sums.values);
      if constexpr (kLags) release(previous, step > steps.begin);
      release(ring.stage);
      ring.advance(p);
    };
    if constexpr (I::kType == Type::i8 && !I::kTransposes) {
      loop(std::false_type{}, std::false_type{});
    } else {
      with_flags(p.mn_major_a, p.mn_major_b, loop);
    }
  }

  /// Adds to `sums`, as does by_dmma. The tile starts at (`row`, `column`).
  __device__ __forceinline__ void by_halves(int steps, int row, int column,
                                            typename I::Band& sums) {
    const Release<I> release(p, ring);
    do {
      ptx::barrier_wait(ring.full(), ring.lap);
      typename I::Band part;
      const std::uint64_t b = descriptor_b();
      meet(1);
      part.start_split(descriptor_a(), [b](int piece) { return b + 2 * piece; });
      meet(0);
      const int stage = ring.stage;
      ring.advance(p);
      finish(part);
      release(stage);
      sums.add(part);
    } while (--steps > 0);
    const Unscale* columns = p.scale_b + column + I::first_column(warp) + threadIdx.x % 32 / 4;
    const auto* rows = reinterpret_cast<const UnscalePair*>(p.scale_a + row);
    sums.unscale([rows](int i, int j) { return rows[i + j]; }, columns[0], columns[8]);
  }

  /// Splits the warp's rows of B on their way to the tensor cores. The warpgroup stops at a stage
  /// that is unfit. Returns the number of steps that are left.
  template <bool MnMajor>
  __device__ __forceinline__ int by_splitting(Range steps, int column, typename I::Band& sums) {
    const Release<I> release(p, ring);
    const FloatRows<MnMajor> rows(I::first_column(warp));
    const bool outside = column + I::first_column(warp) >= p.output.n;
    const auto read = [&](Quarters& values) { rows.read(shared + ring.offset(p), values); };
    const bool leads = ptx::fresh_thread_index() % 32 == 0;
    RowScales scales;
    HeldScales<I> scales_a;
    int step = steps.begin;
#pragma unroll 1
    while (true) {
      ptx::barrier_wait(ring.full(), ring.lap);
      Quarters values;
      read(values);
      if (step == steps.begin) scales = RowScales(values);
      const SplitRuns halves(values, scales);
      ptx::barrier_wait(ring.split(), ring.lap);
      const bool fit_a = !leads || *reinterpret_cast<const int*>(failures(shared, ring)) == 0;
      typename I::Band part;
      meet(1, step == steps.begin);
      part.start_split(descriptor_a(I::M), [&](int piece) { return halves.operand(piece); });
      meet(0, step == steps.begin);
      const Screening screening(halves, valid_values(p, steps, step));
      const bool fit =
          ptx::all_of_warpgroup(warp / 4, fit_a & screening.passes(scales, outside, read));
      finish(part);
      if (!fit) break;
      const bool first = step == steps.begin;
      if (first) scales_a.read(stage_scales<I>(p, shared, ring.stage));
      ptx::barrier_arrive(ring.free(), first);
      release(ring.stage, !(first && leads));
      ring.advance(p);
      sums.add(part);
      if (++step == steps.end) break;
    }
    if (step > steps.begin) sums.unscale(scales_a, scales.inverse(0), scales.inverse(1));
    return steps.end - step;
  }

  __device__ __forceinline__ void by_dmma(int steps, Bands& bands) {
    using T = typename I::Result;
    const Release<I> release(p, ring);
    DmmaSums<T, I::kRows, I::kBands> sums;
    const auto each_sum = [&](auto visit) {
#pragma unroll
      for (int band = 0; band < I::kBands; ++band) {
#pragma unroll
        for (int i = 0; i < I::Band::kCount; ++i) {
          visit(bands[band].values[i], sums.values[band][i / 4][i % 4]);
        }
      }
    };
    each_sum([](T narrow, double& wide) { wide = narrow; });
    with_flags(p.mn_major_a, p.mn_major_b, [&]<class A, class B>(A, B) {
      const DmmaTile<T, A::value> a(shared, p.offset_a, I::first_row(warp));
      const DmmaTile<T, B::value> b(shared, 0, I::first_column(warp));
#pragma unroll 1
      do {
        ptx::barrier_wait(I::kEngine == Engine::splitter ? ring.split() : ring.full(), ring.lap);
        sums.add(ring.offset(p), a, b);
        // Without the fence the next copy can overtake this warp's last reads of the stage.
        ptx::fence_shared();
        __syncwarp();
        release(ring.stage);
        ring.advance(p);
      } while (--steps > 0);
    });
    each_sum([](T& narrow, double wide) { narrow = static_cast<T>(wide); });
  }

 private:
  /// Two warpgroups that started their products together would also add them up together, while the
  /// tensor cores idled. So the first comes here after starting them, and the second before.
  __device__ __forceinline__ void meet(int warpgroup, bool now = true) const {
    if (I::kWarps == 8 && now && warp / 4 == warpgroup) ptx::sync_first<256>();
  }

  __device__ __forceinline__ static void finish(typename I::Band& part) {
    ptx::wgmma_wait<0>();
    ptx::pin(part.values);
  }

  template <bool A, bool B>
  __device__ __forceinline__ void transpose_stage() const {
    const unsigned stage = ring.base + ring.offset(p);
    StageTransposer<I::M, I::kWarps> a;
    StageTransposer<I::N, I::kWarps> b;
    if constexpr (A) a.read(stage + p.offset_a);
    if constexpr (B) b.read(stage);
    ptx::sync_first<32 * I::kWarps>();
    if constexpr (A) a.write(stage + p.offset_a);
    if constexpr (B) b.write(stage);
    ptx::fence_shared();
    ptx::sync_first<32 * I::kWarps>();
  }

  __device__ std::uint64_t descriptor_a(int row = 0) const {
    return ptx::tile_descriptor(ring.base + ring.offset(p) + p.offset_a + row * kRowBytes);
  }
  __device__ std::uint64_t descriptor_b() const {
    return ptx::tile_descriptor(ring.base + ring.offset(p) + warp / 4 * 64 * kRowBytes);
  }

  const PipelineParams& p;
  std::byte* shared;
  Ring ring;
  int warp;
};

}  // namespace flopgate::cuda::hopper
