#pragma once
// Splits floats into high and low halves, and decides whether halves can carry them.
//
// Each row of A (and column of B) is scaled by the power of two that puts the largest of its first
// 32 values in [2^11, 2^12). A scaled value of 1/2 or more then keeps fp32's precision; a smaller,
// "tiny" one is off by up to 2^-25. Every run of 32 values along k must pass three tests, or be
// zero:
//
//   1. Nothing overflows a half, and nothing is infinite or NaN.
//   2. Most values are within 2^-5 of the run's largest. Any run of A then meets any run of B in at
//      least two large products, and sums have many terms, so that their errors average out.
//   3. The largest is at least 256 for each tiny value. With test 2, this keeps the tiny values'
//      errors below one fp32 rounding of |A||B|.
//
// Uniform and normal data pass, however its rows and columns are scaled. Sparse and wide-range data
// fail, and go to the double-precision tensor cores.

#include "kernels/cuda/hopper/prepare.hpp"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

inline constexpr int kRun = 32;

/// A warp splits a run of 16 rows at a time. Four neighbouring lanes share two rows, and each has
/// a quarter of both.
using Quarters = float[2][kRun / 4];

/// Where along k the halves at `index` of a run come from. Any order serves that both inputs agree
/// on; in this one, neither major meets a bank conflict.
constexpr int source_of(int index) { return index ^ (index & 4) * 4; }

template <class T, class Combine>
__device__ __forceinline__ T over_quarters(T value, Combine combine) {
  value = combine(value, __shfl_xor_sync(~0U, value, 1));
  return combine(value, __shfl_xor_sync(~0U, value, 2));
}

using UnscalePair = Pack<Unscale, 2>;

__device__ inline float as_float(Unscale scale) { return __uint_as_float(unsigned{scale} << 16); }

/// The scales of a lane's two rows.
class RowScales {
 public:
  RowScales() = default;
  __device__ __forceinline__ explicit RowScales(const Quarters& first) {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float top = 0;
#pragma unroll
      for (const float value : first[row]) top = fmaxf(top, fabsf(value));
      top = over_quarters(top, [](float x, float y) { return fmaxf(x, y); });
      const int exponent = 11 - ((__float_as_int(top) >> 23) - 127);
      // The product of two scales must be a normal float. NaN makes every run unfit.
      factors_[row] = top == 0              ? -1
                      : abs(exponent) <= 60 ? __uint_as_float((127U + exponent) << 23)
                                            : NAN;
    }
  }

  /// Whether the first run was not zero.
  __device__ bool anchored(int row) const { return factors_[row] > 0; }
  __device__ float factor(int row) const { return fabsf(factors_[row]); }
  __device__ Unscale inverse(int row) const {
    return static_cast<Unscale>((254U << 7) - (__float_as_uint(factor(row)) >> 16));
  }
  /// Even lanes report the first row, and odd ones the second. Registers have no run-time index.
  __device__ Unscale inverse_for(int lane) const { return lane % 2 == 0 ? inverse(0) : inverse(1); }

 private:
  float factors_[2];
};

/// The halves of a lane's quarters, in pairs.
struct SplitRuns {
  using Pairs = __half2[4][2];
  Pairs high;
  Pairs low;

  __device__ __forceinline__ SplitRuns(const Quarters& values, const RowScales& scales) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
#pragma unroll
      for (int row = 0; row < 2; ++row) {
        const float factor = scales.factor(row);
        const float x = values[row][2 * i];
        const float y = values[row][2 * i + 1];
        high[i][row] = __floats2half2_rn(x * factor, y * factor);
        const float2 kept = __half22float2(high[i][row]);
        low[i][row] = __floats2half2_rn(fmaf(x, factor, -kept.x), fmaf(y, factor, -kept.y));
      }
    }
  }

  /// Sixteen rows by sixteen halves: 0 and 1 are high, 2 and 3 low.
  __device__ __forceinline__ uint4 operand(int index) const {
    const Pairs& pairs = index < 2 ? high : low;
    const int i = index % 2 * 2;
    return bits_as<uint4>(
        Pack<__half2, 4>{pairs[i][0], pairs[i][1], pairs[i + 1][0], pairs[i + 1][1]});
  }
};

/// The three tests. A last run that is cut short to `valid` values is mostly padding, so it leans
/// on the first run and needs only to fit. If the first run is zero, it must be zero too.
class Screening {
 public:
  Screening() = default;
  /// Has no branch, so that the waits for other lanes can hide behind nearby work.
  __device__ __forceinline__ Screening(const SplitRuns& halves, int valid) : leans_(valid < kRun) {
    tops_ = over_rows(
        halves.high, [](__half2 x, int) { return __habs2(x); },
        [](__half2 x, __half2 y) { return __hmax2_nan(x, y); });
    const __half2 bounds = tops_ * both(0x1p-5F);
    const auto below = [&](__half2 x, int row) {
      return __hlt2(__habs2(x), row == 0 ? __low2half2(bounds) : __high2half2(bounds));
    };
    smalls_ = over_rows(halves.high, below, [](__half2 x, __half2 y) { return x + y; }) -
              both(kRun - valid);
  }

  /// Whether all of the warp's rows pass, as they do if they lie `outside` the input. `read` gives
  /// the values again, which is seldom needed.
  template <class Read>
  __device__ __forceinline__ bool passes(const RowScales& scales, bool outside, Read read) const {
    // In a run that reaches 16, tiny values are among the small ones, which are seldom enough to
    // be worth telling apart.
    const bool plain = __hbge2(tops_, __hmax2(smalls_ * both(256), both(16))) &
                       __hble2(tops_, both(kLargest)) & __hblt2(smalls_, both(kRun / 2.0F)) &
                       (!leans_ | (scales.anchored(0) & scales.anchored(1)));
    if (__all_sync(~0U, plain | outside) != 0) return true;

    Quarters values;
    read(values);
    bool passed = true;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const float half_unit = 0.5F * as_float(scales.inverse(row));
      float tiny = 0;
#pragma unroll
      for (const float value : values[row]) tiny += fabsf(value) < half_unit && value != 0 ? 1 : 0;
      tiny = over_quarters(tiny, [](float x, float y) { return x + y; });
      const float top = row == 0 ? tops_.x : tops_.y;
      const float small = row == 0 ? smalls_.x : smalls_.y;
      const float support = leans_ && scales.anchored(row) ? fmaxf(top, 512) : top;
      const float ceiling = leans_ && !scales.anchored(row) ? 0 : kLargest;
      passed &= top <= ceiling && 2 * small < kRun && 256 * tiny <= support;
    }
    return __all_sync(~0U, passed) != 0;
  }

 private:
  static constexpr float kLargest = 65504;

  __device__ static __half2 both(float value) { return __float2half2_rn(value); }

  /// Combines a function of the high halves over each whole run, and returns both rows' results.
  template <class Map, class Combine>
  __device__ __forceinline__ static __half2 over_rows(const SplitRuns::Pairs& high, Map map,
                                                      Combine combine) {
    __half2 rows[2];
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      rows[row] = combine(combine(map(high[0][row], row), map(high[1][row], row)),
                          combine(map(high[2][row], row), map(high[3][row], row)));
    }
    return over_quarters(combine(__lows2half2(rows[0], rows[1]), __highs2half2(rows[0], rows[1])),
                         combine);
  }

  /// For each row: the largest half, and the count of those under 2^-5 of it.
  __half2 tops_;
  __half2 smalls_;
  bool leans_;
};

}  // namespace flopgate::cuda::hopper
