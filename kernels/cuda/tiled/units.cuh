#pragma once
// The arithmetic units of the thread-level tilings. Each multiplies two words and adds to a sum; a
// word holds one, two or four neighbours along k, so one kernel serves all four types.
//
// Register reads limit these loops, so each unit also says in which form the compiler reuses the
// most operands: walking the outer product back and forth or not, with k unrolled or not. The
// largest half2 kernel takes its form from steering.cuh instead, and the largest double kernel is
// always unrolled.

#include <cuda_fp16.h>

#include <cstdint>

namespace flopgate::cuda {

template <class T>
struct FmaUnit {
  using Element = T;
  using Word = T;
  using Result = T;
  static constexpr bool kBackAndForth = true;
  static constexpr bool kUnrolled = sizeof(T) == 4;
  __device__ static Word step(Word a, Word b, Word sum) { return fma(a, b, sum); }
  __device__ static T finish(Word sum) { return sum; }
};

/// The two lanes sum the even and the odd k.
struct Half2Unit {
  using Element = __half;
  using Word = __half2;
  using Result = __half;
  static constexpr bool kBackAndForth = false;
  static constexpr bool kUnrolled = true;
  __device__ static Word step(Word a, Word b, Word sum) { return __hfma2(a, b, sum); }
  __device__ static float finish(Word sum) { return __low2float(sum) + __high2float(sum); }
};

struct Dp4aUnit {
  using Element = std::int8_t;
  using Word = int;
  using Result = int;
  static constexpr bool kBackAndForth = true;
  static constexpr bool kUnrolled = true;
  __device__ static Word step(Word a, Word b, Word sum) { return __dp4a(a, b, sum); }
  __device__ static int finish(Word sum) { return sum; }
};

}  // namespace flopgate::cuda
