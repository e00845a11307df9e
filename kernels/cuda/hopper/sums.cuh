#pragma once
// A thread's sums for 16 columns of C, and how wgmma multiplies one stage into them.

#include "kernels/cuda/hopper/halves.cuh"
#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/wgmma.cuh"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

template <Type kType, int Width>
struct Sums {
  using Input =
      std::conditional_t<kType == Type::i8, std::int8_t,
                         std::conditional_t<kType == Type::bf16f32, __nv_bfloat16, __half>>;
  using Result =
      std::conditional_t<kType == Type::i8, int,
                         std::conditional_t<kType == Type::f16, __half,
                                            std::conditional_t<kType == Type::f64, double, float>>>;
  using Register = std::conditional_t<kType == Type::f16, unsigned, Result>;
  using Pair = Pack<Result, 2>;
  static constexpr int kCount = Width * sizeof(Result) / (2 * sizeof(Register));

  Register values[kCount];

  /// Rows 8 `block` + 2 (lane % 4) and the next of C, in column lane / 4 + 8 `half` of the warp's.
  __device__ __forceinline__ Pair pair(int block, int half) const {
    if constexpr (kType == Type::f16) {
      return bits_as<Pair>(values[2 * block + half]);
    } else {
      return {values[4 * block + 2 * half], values[4 * block + 2 * half + 1]};
    }
  }

  __device__ __forceinline__ void add(int index, Register other) {
    if constexpr (kType == Type::f16) {
      values[index] = bits_as<unsigned>(bits_as<__half2>(values[index]) + bits_as<__half2>(other));
    } else {
      values[index] += other;
    }
  }

  __device__ __forceinline__ void add(const Sums& other) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) add(i, other.values[i]);
  }

  /// Undoes the scaling of split floats, given that of the lane's two columns, and `rows(i, j)` for
  /// the tile's (i + j)-th pair of rows, where i is known when compiling. The scales are powers of
  /// two: nothing is rounded.
  template <class Rows>
  __device__ __forceinline__ void unscale(Rows rows, Unscale first, Unscale second) {
    const int within = ptx::fresh_thread_index() % 4;
#pragma unroll
    for (int block = 0; block < Width / 8; ++block) {
      const UnscalePair by_row = rows(4 * block, within);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        values[4 * block + i] *= as_float(by_row.at[i % 2]) * as_float(i < 2 ? first : second);
      }
    }
  }

  __device__ __forceinline__ void scale(Wide<Result> factor) {
#pragma unroll
    for (Register& value : values) {
      if constexpr (kType == Type::f16) {
        const float2 wide = __half22float2(bits_as<__half2>(value));
        value = bits_as<unsigned>(__floats2half2_rn(wide.x * factor, wide.y * factor));
      } else {
        value *= factor;
      }
    }
  }

  /// Starts the products of a stage whose first `valid` quarters are not padding, and does not wait
  /// for them.
  template <bool AMnMajor, bool BMnMajor>
  __device__ __forceinline__ void start(std::uint64_t a, std::uint64_t b, int valid, bool add) {
    // Descriptors count 16 bytes. 32 bytes of k lie along a row, or make 16 rows of a slab.
    constexpr int kStepA = AMnMajor ? kRowBytes : 2;
    constexpr int kStepB = BMnMajor ? kRowBytes : 2;
    ptx::wgmma_begin();
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i > 0 && i >= valid) break;
      ptx::wgmma<Input, Width, BMnMajor, AMnMajor>(values, b + i * kStepB, a + i * kStepA,
                                                   i > 0 || add);
    }
    ptx::wgmma_commit();
  }

  /// For f32, whose rows hold 32 high halves and then their 32 low halves. Tensor cores truncate
  /// each sum, so these products start from zero, smallest first, and the caller adds them to the
  /// total with ordinary rounding. Low times low is below fp32's precision and is left out.
  /// `b(i)` gives the i-th 16 halves of B's rows.
  template <class B>
  __device__ __forceinline__ void start_split(std::uint64_t a, B b) {
    constexpr int kLow = 2;
    ptx::wgmma_begin();
#pragma unroll
    for (int product = 0; product < 3; ++product) {
#pragma unroll
      for (int i = 0; i < kLow; ++i) {
        ptx::wgmma<Input, Width>(values, b(i + (product == 0 ? kLow : 0)),
                                 a + 2 * (i + (product == 1 ? kLow : 0)), product + i > 0);
      }
    }
    ptx::wgmma_commit();
  }
};

}  // namespace flopgate::cuda::hopper
