#pragma once
// The ways in which a consumer warp multiplies a tile's stages. Each takes at least one step.

#include "kernels/cuda/hopper/dmma_sums.cuh"
#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/hopper/stage_splitter.cuh"
#include "kernels/cuda/hopper/transpose.cuh"

namespace flopgate::cuda::hopper {

template <class I>
class Consumer {
 public:
  using Bands = typename I::Band[I::kBands];

  /// Lane i reports to the i-th block that writes to this one's stages.
  __device__ Consumer(const PipelineParams& p, std::byte* shared, Ring ring, int warp, int rank)
      : p(p),
        shared(shared),
        ring(ring),
        warp(warp),
        reports(static_cast<int>(threadIdx.x % 32) < writers(p)),
        writer_ring(ptx::address_in(reports ? rank ^ threadIdx.x % 32 : rank, ring.base)) {}

  /// One stage's products stay in flight while the next stage's are issued, and `meanwhile` runs
  /// during the last.
  template <class Meanwhile>
  __device__ __forceinline__ void by_wgmma(int steps, typename I::Band& sums, Meanwhile meanwhile) {
    const auto loop = [&]<class A, class B>(A, B) {
      int previous = 0;
      int step = 0;
#pragma unroll 1
      do {
        ptx::barrier_wait(ring.full(), ring.lap);
        constexpr bool kBytes = I::kType == Type::i8;
        if constexpr (kBytes && (A::value || B::value)) transpose_stage<A::value, B::value>();
        sums.template start<A::value && !kBytes, B::value && !kBytes>(descriptor_a(),
                                                                      descriptor_b(), step > 0);
        ptx::wgmma_wait<1>();
        if (step > 0) release(previous);
        previous = ring.stage;
        ring.advance(p);
      } while (++step < steps);
      meanwhile();
      ptx::wgmma_wait<0>();
      ptx::pin(sums.values);
      release(previous);
    };
    if constexpr (I::kType == Type::i8 && !I::kPrepares) {
      loop(std::false_type{}, std::false_type{});
    } else {
      with_flags(p.mn_major_a, p.mn_major_b, loop);
    }
  }

  /// Adds to `sums`, as do the next two.
  __device__ __forceinline__ void by_halves(int steps, typename I::Band& sums) {
    do {
      ptx::barrier_wait(ring.full(), ring.lap);
      typename I::Band part;
      ptx::wgmma_begin();
#pragma unroll
      for (int i = 0; i < 3; ++i) part.start_split(descriptor_a(), descriptor_b(), i);
      add(part, ring.stage, sums);
      ring.advance(p);
    } while (--steps > 0);
  }

  /// Splits each stage during the products of the one before. Stops at a stage that is unfit, and
  /// returns the number of steps that it took.
  __device__ __forceinline__ int by_splitting(Range steps, typename I::Band& sums,
                                              Unscale* unscale) {
    const StageSplitter<I::M, I::N, 32 * I::kWarps> splitter(p, warp);
    Run values;
    ptx::barrier_wait(ring.full(), ring.lap);
    splitter.read(shared + ring.offset(p), values);
    const RowScale scale(values);
    // A short run that comes first has nothing to lean on, so it counts as a whole one.
    if (!splitter.write(shared + ring.offset(p), SplitRun(values, scale, kRun))) return 0;
    unscale[threadIdx.x] = scale.inverse();
    ptx::sync_first<32 * I::kWarps>();
#pragma unroll 1
    for (int next = steps.begin + 1; next < steps.end; ++next) {
      const std::uint64_t a = descriptor_a();
      const std::uint64_t b = descriptor_b();
      const int stage = ring.stage;
      ring.advance(p);
      // A warp stalls on starting a product until earlier ones are done, so they are spread out.
      typename I::Band part;
      const auto start = [&](int product) {
        ptx::wgmma_begin();
        part.start_split(a, b, product);
      };
      start(0);
      ptx::barrier_wait(ring.full(), ring.lap);
      splitter.read(shared + ring.offset(p), values);
      start(1);
      const SplitRun halves(values, scale, min(kRun, p.k - next * kRun));
      start(2);
      const bool fit = splitter.write(shared + ring.offset(p), halves);
      add(part, stage, sums);
      if (!fit) return next - steps.begin;
      ptx::sync_first<32 * I::kWarps>();
    }
    by_halves(1, sums);
    return steps.end - steps.begin;
  }

  __device__ __forceinline__ void by_dmma(int steps, Bands& bands) {
    using T = typename I::Result;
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
        ptx::barrier_wait(ring.full(), ring.lap);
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
  /// Waits for the products of a stage of halves.
  __device__ __forceinline__ void add(typename I::Band& part, int stage, typename I::Band& sums) {
    ptx::wgmma_wait<0>();
    ptx::pin(part.values);
    release(stage);
#pragma unroll
    for (int i = 0; i < I::Band::kCount; ++i) sums.values[i] += part.values[i];
  }

  /// Tells the producers that this warp has done with a stage.
  __device__ __forceinline__ void release(int stage) const {
    if (reports) ptx::barrier_arrive(Ring{writer_ring, stage}.free());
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

  __device__ std::uint64_t descriptor_a() const {
    return ptx::tile_descriptor(ring.base + ring.offset(p) + p.offset_a);
  }
  __device__ std::uint64_t descriptor_b() const {
    return ptx::tile_descriptor(ring.base + ring.offset(p) + warp / 4 * 64 * kRowBytes);
  }

  const PipelineParams& p;
  std::byte* shared;
  Ring ring;
  int warp;
  bool reports;
  unsigned writer_ring;
};

}  // namespace flopgate::cuda::hopper
