#pragma once
// Splitting floats with no pass beforehand. Four warps split A's tile into a third part of each
// stage, while each consumer warp splits its rows of B's tile into registers. The floats stay, for
// the case that a run is unfit.

#include "kernels/cuda/hopper/halves.cuh"
#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

/// A warp's 16 rows of a tile of floats. A lane has rows lane / 4 and 8 below it.
template <bool MnMajor>
class FloatRows {
 public:
  __device__ explicit FloatRows(unsigned first) {
    const unsigned lane = ptx::fresh_thread_index() % 32;
    const unsigned row = first + lane / 4;
    const int k = source_of(lane % 4 * 2);
    start_ = MnMajor ? swizzled(row / kRun * kRun + k, row % kRun * 4) : swizzled(row, k * 4);
  }

  __device__ __forceinline__ void read(const std::byte* tile, Quarters& values) const {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
#pragma unroll
      for (int i = 0; i < 8; i += 2) {
        if constexpr (MnMajor) {
#pragma unroll
          for (int e = 0; e < 2; ++e) {
            const unsigned flip = (i / 4 * 16 + e) * kRowBytes + 32 * row + 16 * e;
            values[row][i + e] =
                *reinterpret_cast<const float*>(tile + (start_ ^ flip) + i % 4 * 4 * kRowBytes);
          }
        } else {
          const auto two = *reinterpret_cast<const Pack<float, 2>*>(tile + (start_ ^ 16 * i) +
                                                                    8 * row * kRowBytes);
          values[row][i] = two.at[0];
          values[row][i + 1] = two.at[1];
        }
      }
    }
  }

 private:
  unsigned start_;
};

/// A short run that comes first has nothing to lean on, so it counts as a whole one.
__device__ inline int valid_values(const PipelineParams& p, Range steps, int step) {
  return step == steps.begin ? kRun : min(kRun, p.k - step * kRun);
}

/// With each stage comes the scale of each of A's rows, negative if the run is unfit.
template <class I>
__device__ Unscale* stage_scales(const PipelineParams& p, std::byte* shared, int stage) {
  return reinterpret_cast<Unscale*>(shared + p.offset_scales) + stage * I::M;
}

inline constexpr Unscale kUnfit = 0x8000;

/// The work of one of the four warps. It takes the same 16 of each 64 rows.
template <class I, bool MnMajor>
__device__ __forceinline__ void split_stages(const PipelineParams& p, std::byte* shared, Ring ring,
                                             int warp) {
  Schedule<I::M, I::N> work(p);
  constexpr int kGroups = ceil_div(I::M, 64);
  const int lane = threadIdx.x % 32;
  const FloatRows<MnMajor> rows(16 * warp);
  const unsigned target = ring.base + I::M * kRowBytes + swizzled(16 * warp + lane % 16, lane & 16);
  const auto each_group = [&](auto visit) {
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      if (64 * (group + 1) <= I::M || 64 * group + 16 * warp < I::M) visit(group);
    }
  };
  RowScales scales[kGroups];
  const auto split = [&](int step) {
    const unsigned offset = ring.offset(p) + p.offset_a;
    const auto read = [&](int group, Quarters& values) {
      rows.read(shared + offset + group * 64 * kRowBytes, values);
    };
    Quarters values[kGroups];
    each_group([&](int group) { read(group, values[group]); });
    if (step == work.steps.begin) {
      each_group([&](int group) { scales[group] = RowScales(values[group]); });
    }
    Screening screenings[kGroups];
    each_group([&](int group) {
      const SplitRuns halves(values[group], scales[group]);
      screenings[group] = Screening(halves, valid_values(p, work.steps, step));
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        ptx::store_matrices((target ^ 32 * i) + offset + group * 64 * kRowBytes, halves.operand(i));
      }
    });
    bool fit = true;
    each_group([&](int group) {
      const int first = 64 * group + 16 * warp;
      fit &= screenings[group].passes(scales[group], work.row + first >= p.output.m,
                                      [&](Quarters& again) { read(group, again); });
      if (lane % 4 < 2) {
        const Unscale scale = lane % 2 == 0 ? scales[group].inverse(0) : scales[group].inverse(1);
        stage_scales<I>(p, shared, ring.stage)[first + lane / 4 + lane % 2 * 8] =
            fit ? scale : scale | kUnfit;
      }
    });
    ptx::fence_shared();
    __syncwarp();
    return fit;
  };
  do {
    // After an unfit run, the consumers take the rest of the tile as it is.
    bool fit = true;
#pragma unroll 1
    for (int step = work.steps.begin; step < work.steps.end; ++step, ring.advance(p)) {
      ptx::barrier_wait(ring.full(), ring.lap);
      if (fit) fit = split(step);
      ptx::barrier_arrive(ring.split(), lane == 0);
    }
  } while (work.next(p));
}

}  // namespace flopgate::cuda::hopper
