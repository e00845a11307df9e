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

/// A tile's first stage comes with the scale of each of A's rows.
template <class I>
__device__ Unscale* stage_scales(const PipelineParams& p, std::byte* shared, int stage) {
  return reinterpret_cast<Unscale*>(shared + p.offset_scales) + stage * I::M;
}

/// Each stage comes with a flag from each of the four warps: whether it met an unfit run.
__device__ inline bool* failures(std::byte* shared, Ring ring) {
  return reinterpret_cast<bool*>(shared + Ring{0, ring.stage}.split() + 8);
}

/// A's scales, dealt out over a consumer warp's lanes until the tile ends.
template <class I>
class HeldScales {
 public:
  __device__ __forceinline__ void read(const Unscale* scales) {
    const int lane = ptx::fresh_thread_index() % 32;
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      words_[i] = reinterpret_cast<const unsigned*>(scales)[min(32 * i + lane, I::M / 2 - 1)];
    }
  }

  __device__ __forceinline__ UnscalePair operator()(int i, int j) const {
    return bits_as<UnscalePair>(__shfl_sync(~0U, words_[i / 32], i % 32 + j));
  }

 private:
  static constexpr int kWords = ceil_div(I::M, 64);
  unsigned words_[kWords] = {};
};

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
      each_group([&](int group) {
        scales[group] = RowScales(values[group]);
        Unscale* own = stage_scales<I>(p, shared, ring.stage) + 64 * group + 16 * warp + lane / 4;
        if (lane % 4 < 2) own[lane % 2 * 8] = scales[group].inverse_for(lane);
      });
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
    });
    if (lane == 0) failures(shared, ring)[warp] = !fit;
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
      const bool first = step == work.steps.begin;
      ptx::barrier_arrive(ring.split(), first || lane == 0, first ? 1 : I::kArrivals);
    }
  } while (work.next(p));
}

}  // namespace flopgate::cuda::hopper
