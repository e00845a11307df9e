#pragma once
// What every GEMM kernel does at its two ends: finding its tile, and writing results to C.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/operands.hpp"

namespace flopgate::cuda {

/// Elements that move in one instruction.
template <class T, int Count>
struct alignas(sizeof(T) * Count < 16 ? sizeof(T) * Count : 16) Pack {
  T at[Count];
};

/// The type in which results of type T are summed and scaled.
template <class T>
using Wide = std::conditional_t<std::is_same_v<T, __half>, float, T>;

struct Depths {
  int first;
  int count;
};

/// The block's slice of k, cut at multiples of `Step`.
template <int Step>
__device__ Depths share_of_k(const TileGrid& grid) {
  const Range steps = grid.steps.at(blockIdx.y);
  const int k = grid.a.k;
  const auto depth = [k](unsigned step) { return static_cast<int>(min(step * Step, k + 0U)); };
  return {depth(steps.begin), depth(steps.end) - depth(steps.begin)};
}

/// Reads up to `Count` elements; those from `valid` on are zero and are not touched.
template <int Count, class T>
__device__ __forceinline__ Pack<T, Count> load_some(const T* source, int valid, bool aligned) {
  if (aligned && valid >= Count) return *reinterpret_cast<const Pack<T, Count>*>(source);
  Pack<T, Count> pack{};
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (i < valid) pack.at[i] = source[i];
  }
  return pack;
}

/// Writes alpha * sum + beta * C, in runs of `Count` rows that start at a multiple of `Count`. What
/// lies outside C is dropped.
template <class C, class Sum = Wide<C>>
class Writer {
 public:
  __device__ Writer(const Output& output, int slice, Sum alpha)
      : data_(static_cast<C*>(output.data) + slice * output.slice_stride),
        output_(output),
        alpha_(alpha),
        beta_(static_cast<Sum>(output.beta)) {}
  __device__ Writer(const Output& output, int slice)
      : Writer(output, slice, static_cast<Sum>(output.alpha)) {}

  /// A run's old values, or zeros if beta is 0. Reading several runs first overlaps the waits.
  template <int Count>
  __device__ __forceinline__ Pack<C, Count> before(int row, int column) const {
    if (beta_ == 0 || column >= output_.n) return {};
    return load_some<Count>(data_ + row + column * output_.ld, output_.m - row, output_.aligned);
  }

  template <class Value, int Count>
  __device__ __forceinline__ void operator()(int row, int column, const Pack<Value, Count>& sums,
                                             Pack<C, Count> result) const {
    if (column >= output_.n) return;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      result.at[i] = static_cast<C>(alpha_ * static_cast<Sum>(sums.at[i]) +
                                    beta_ * static_cast<Sum>(result.at[i]));
    }
    C* target = data_ + row + column * output_.ld;
    if (Count > 1 && output_.aligned && output_.m - row >= Count) {
      *reinterpret_cast<Pack<C, Count>*>(target) = result;
      return;
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (i < output_.m - row) target[i] = result.at[i];
    }
  }

  template <class Value, int Count>
  __device__ __forceinline__ void operator()(int row, int column,
                                             const Pack<Value, Count>& sums) const {
    (*this)(row, column, sums, before<Count>(row, column));
  }

 private:
  C* data_;
  const Output& output_;
  Sum alpha_;
  Sum beta_;
};

template <class To, class From>
__device__ __forceinline__ To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// Of all 32 lanes, for each of them.
template <class T>
__device__ __forceinline__ T warp_sum(T value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

/// Transposes a 4 x 4 block of bytes held as four words.
__device__ __forceinline__ uint4 transpose_bytes(unsigned a, unsigned b, unsigned c, unsigned d) {
  const unsigned ab_low = __byte_perm(a, b, 0x5140);
  const unsigned ab_high = __byte_perm(a, b, 0x7362);
  const unsigned cd_low = __byte_perm(c, d, 0x5140);
  const unsigned cd_high = __byte_perm(c, d, 0x7362);
  return {__byte_perm(ab_low, cd_low, 0x5410), __byte_perm(ab_low, cd_low, 0x7632),
          __byte_perm(ab_high, cd_high, 0x5410), __byte_perm(ab_high, cd_high, 0x7632)};
}

}  // namespace flopgate::cuda
