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
using Run = float[kRun];

class RowScale {
 public:
  __device__ __forceinline__ explicit RowScale(const Run& first) {
    float top = 0;
#pragma unroll
    for (const float value : first) top = fmaxf(top, fabsf(value));
    anchored_ = top != 0;
    exponent_ = top == 0 ? 0 : 11 - ((__float_as_int(top) >> 23) - 127);
  }

  /// Whether the first run was not zero.
  __device__ bool anchored() const { return anchored_; }
  /// The product of two scales must be a normal float.
  __device__ bool in_range() const { return abs(exponent_) <= 60; }
  __device__ float factor() const { return __uint_as_float((127U + exponent_) << 23); }
  __device__ Unscale inverse() const { return static_cast<Unscale>((127U - exponent_) << 7); }

 private:
  int exponent_ = 0;
  bool anchored_ = false;
};

__device__ inline float as_float(Unscale scale) { return __uint_as_float(unsigned{scale} << 16); }

/// A run's 32 high halves and then its 32 low ones.
struct SplitRun {
  Pack<__half2, 4> pieces[8];
  bool fit;

  /// A last run that is cut short to `valid` values is mostly padding, so it leans on the
  /// first run and needs only to fit. If the first run is zero, it must be zero too.
  __device__ __forceinline__ SplitRun(const Run& values, RowScale scale, int valid) {
    const float factor = scale.factor();
    __half2 tops{};
#pragma unroll
    for (int i = 0; i < kRun / 2; ++i) {
      const __half2 high = __floats2half2_rn(values[2 * i] * factor, values[2 * i + 1] * factor);
      const float2 kept = __half22float2(high);
      pieces[i / 4].at[i % 4] = high;
      pieces[4 + i / 4].at[i % 4] = __floats2half2_rn(fmaf(values[2 * i], factor, -kept.x),
                                                      fmaf(values[2 * i + 1], factor, -kept.y));
      tops = __hmax2_nan(tops, __habs2(high));
    }
    const __half largest = __hmax_nan(tops.x, tops.y);
    const __half2 bound = __half2half2(largest) * __float2half2_rn(0x1p-5F);
    __half2 below{};
#pragma unroll
    for (int i = 0; i < kRun / 2; ++i) below += __hlt2(__habs2(pieces[i / 4].at[i % 4]), bound);
    const float top = largest;
    const float small = static_cast<float>(below.x + below.y) - static_cast<float>(kRun - valid);
    const bool leans = valid < kRun;
    const float support = leans && scale.anchored() ? fmaxf(top, 512) : top;
    const float ceiling = leans && !scale.anchored() ? 0 : 65504;
    // In a run that reaches 16, tiny values are among the small ones, which are seldom enough to
    // be worth telling apart.
    float tiny = small;
    if (top < 16 || 256 * small > support) {
      tiny = 0;
      const float half_unit = 0.5F * as_float(scale.inverse());
#pragma unroll
      for (const float value : values) tiny += fabsf(value) < half_unit && value != 0 ? 1 : 0;
    }
    fit = scale.in_range() && top <= ceiling && 2 * small < kRun && 256 * tiny <= support;
  }
};

}  // namespace flopgate::cuda::hopper
