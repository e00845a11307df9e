#pragma once
// wgmma: a warpgroup multiplies a 64-row tile X by an N-row tile Y, both in shared memory, over 32
// bytes of k. Thread t holds, for each 8 columns j, rows 16 (t / 32) + t % 32 / 4 and 8 below it,
// in columns 8 j + 2 (t % 4) and the next: four registers, or two of packed halves.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

namespace flopgate::cuda::ptx {

/// Describes a tile of 128-byte rows with the 128-byte swizzle. An MN-major tile is a run of slabs,
/// each 64 elements wide and 64 rows of k deep.
__device__ inline std::uint64_t tile_descriptor(unsigned address) {
  constexpr std::uint64_t kSlabBytes = 8192;
  constexpr std::uint64_t kEightRowsBytes = 1024;
  constexpr std::uint64_t kSwizzle128 = 1;
  return (address & 0x3FFFF) >> 4 | kSlabBytes >> 4 << 16 | kEightRowsBytes >> 4 << 32 |
         kSwizzle128 << 62;
}

__device__ inline void wgmma_begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void wgmma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}
template <int Pending>
__device__ void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

/// Stops the compiler from moving uses of the sums across this point.
template <class Register, int Count>
__device__ void pin(Register (&sums)[Count]) {
#pragma unroll
  for (Register& sum : sums) {
    if constexpr (std::is_same_v<Register, float>) {
      asm volatile("" : "+f"(sum)::"memory");
    } else {
      asm volatile("" : "+r"(sum)::"memory");
    }
  }
}

// PTX names every register of the sum, and an asm statement takes only literal text, so the lists
// are built up by macros. The five operands after the sum are numbered at each use.
// clang-format off
#define FLOPGATE_8(c, i) c(d[i]), c(d[(i) + 1]), c(d[(i) + 2]), c(d[(i) + 3]), \
                         c(d[(i) + 4]), c(d[(i) + 5]), c(d[(i) + 6]), c(d[(i) + 7])
#define FLOPGATE_SUMS_8(c) FLOPGATE_8(c, 0)
#define FLOPGATE_SUMS_16(c) FLOPGATE_SUMS_8(c), FLOPGATE_8(c, 8)
#define FLOPGATE_SUMS_24(c) FLOPGATE_SUMS_16(c), FLOPGATE_8(c, 16)
#define FLOPGATE_SUMS_32(c) FLOPGATE_SUMS_24(c), FLOPGATE_8(c, 24)
#define FLOPGATE_SUMS_40(c) FLOPGATE_SUMS_32(c), FLOPGATE_8(c, 32)
#define FLOPGATE_SUMS_48(c) FLOPGATE_SUMS_40(c), FLOPGATE_8(c, 40)
#define FLOPGATE_SUMS_56(c) FLOPGATE_SUMS_48(c), FLOPGATE_8(c, 48)
#define FLOPGATE_SUMS_64(c) FLOPGATE_SUMS_56(c), FLOPGATE_8(c, 56)
#define FLOPGATE_SUMS_72(c) FLOPGATE_SUMS_64(c), FLOPGATE_8(c, 64)
#define FLOPGATE_SUMS_80(c) FLOPGATE_SUMS_72(c), FLOPGATE_8(c, 72)
#define FLOPGATE_SUMS_88(c) FLOPGATE_SUMS_80(c), FLOPGATE_8(c, 80)
#define FLOPGATE_SUMS_96(c) FLOPGATE_SUMS_88(c), FLOPGATE_8(c, 88)
#define FLOPGATE_SUMS_104(c) FLOPGATE_SUMS_96(c), FLOPGATE_8(c, 96)
#define FLOPGATE_SUMS_112(c) FLOPGATE_SUMS_104(c), FLOPGATE_8(c, 104)
#define FLOPGATE_SUMS_120(c) FLOPGATE_SUMS_112(c), FLOPGATE_8(c, 112)
#define FLOPGATE_SUMS_128(c) FLOPGATE_SUMS_120(c), FLOPGATE_8(c, 120)
#define FLOPGATE_TEXT_8 "%0,%1,%2,%3,%4,%5,%6,%7"
#define FLOPGATE_TEXT_16 FLOPGATE_TEXT_8 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define FLOPGATE_TEXT_24 FLOPGATE_TEXT_16 ",%16,%17,%18,%19,%20,%21,%22,%23"
#define FLOPGATE_TEXT_32 FLOPGATE_TEXT_24 ",%24,%25,%26,%27,%28,%29,%30,%31"
#define FLOPGATE_TEXT_40 FLOPGATE_TEXT_32 ",%32,%33,%34,%35,%36,%37,%38,%39"
#define FLOPGATE_TEXT_48 FLOPGATE_TEXT_40 ",%40,%41,%42,%43,%44,%45,%46,%47"
#define FLOPGATE_TEXT_56 FLOPGATE_TEXT_48 ",%48,%49,%50,%51,%52,%53,%54,%55"
#define FLOPGATE_TEXT_64 FLOPGATE_TEXT_56 ",%56,%57,%58,%59,%60,%61,%62,%63"
#define FLOPGATE_TEXT_72 FLOPGATE_TEXT_64 ",%64,%65,%66,%67,%68,%69,%70,%71"
#define FLOPGATE_TEXT_80 FLOPGATE_TEXT_72 ",%72,%73,%74,%75,%76,%77,%78,%79"
#define FLOPGATE_TEXT_88 FLOPGATE_TEXT_80 ",%80,%81,%82,%83,%84,%85,%86,%87"
#define FLOPGATE_TEXT_96 FLOPGATE_TEXT_88 ",%88,%89,%90,%91,%92,%93,%94,%95"
#define FLOPGATE_TEXT_104 FLOPGATE_TEXT_96 ",%96,%97,%98,%99,%100,%101,%102,%103"
#define FLOPGATE_TEXT_112 FLOPGATE_TEXT_104 ",%104,%105,%106,%107,%108,%109,%110,%111"
#define FLOPGATE_TEXT_120 FLOPGATE_TEXT_112 ",%112,%113,%114,%115,%116,%117,%118,%119"
#define FLOPGATE_TEXT_128 FLOPGATE_TEXT_120 ",%120,%121,%122,%123,%124,%125,%126,%127"

#define FLOPGATE_ASM(shape, c, count, x_, y_, add_, tail)                                       \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %" #add_ ", 0; wgmma.mma_async.sync.aligned."    \
               shape " {" FLOPGATE_TEXT_##count "}, %" #x_ ", %" #y_ ", p" tail "; }"           \
               : FLOPGATE_SUMS_##count(c)                                                       \
               : "l"(x), "l"(y), "r"(add), "n"(int{XMnMajor}), "n"(int{YMnMajor}))

#define FLOPGATE_WIDE(n, count, x_, y_, add_, tx, ty)                                           \
  if constexpr (N == (n) && kFloat && std::is_same_v<Input, __half>)                            \
    FLOPGATE_ASM("m64n" #n "k16.f32.f16.f16", "+f", count, x_, y_, add_, ",1,1,%" #tx ",%" #ty);   \
  if constexpr (N == (n) && std::is_same_v<Input, __nv_bfloat16>)                               \
    FLOPGATE_ASM("m64n" #n "k16.f32.bf16.bf16", "+f", count, x_, y_, add_, ",1,1,%" #tx ",%" #ty); \
  if constexpr (N == (n) && std::is_same_v<Input, std::int8_t>)                                 \
    FLOPGATE_ASM("m64n" #n "k32.s32.s8.s8", "+r", count, x_, y_, add_, "")

#define FLOPGATE_PACKED(n, count, x_, y_, add_, tx, ty)                                         \
  if constexpr (N == (n) && !kFloat && std::is_same_v<Input, __half>)                           \
    FLOPGATE_ASM("m64n" #n "k16.f16.f16.f16", "+r", count, x_, y_, add_, ",1,1,%" #tx ",%" #ty)

/// d = X * Y^T, plus d if `add`. Sums are float, int for int8, or unsigned for pairs of halves.
template <class Input, int N, bool XMnMajor = false, bool YMnMajor = false, class Register, int Count>
__device__ __forceinline__ void wgmma(Register (&d)[Count], std::uint64_t x, std::uint64_t y, int add) {
  static_assert(N % 32 == 0 && N <= 256);
  static_assert(sizeof(Input) == 2 || !(XMnMajor || YMnMajor), "only 16-bit tiles can be MN-major");
  constexpr bool kFloat = std::is_same_v<Register, float>;
  FLOPGATE_WIDE(32, 16, 16, 17, 18, 19, 20);
  FLOPGATE_WIDE(64, 32, 32, 33, 34, 35, 36);
  FLOPGATE_WIDE(96, 48, 48, 49, 50, 51, 52);
  FLOPGATE_WIDE(128, 64, 64, 65, 66, 67, 68);
  FLOPGATE_WIDE(160, 80, 80, 81, 82, 83, 84);
  FLOPGATE_WIDE(192, 96, 96, 97, 98, 99, 100);
  FLOPGATE_WIDE(224, 112, 112, 113, 114, 115, 116);
  FLOPGATE_WIDE(256, 128, 128, 129, 130, 131, 132);
  FLOPGATE_PACKED(32, 8, 8, 9, 10, 11, 12);
  FLOPGATE_PACKED(64, 16, 16, 17, 18, 19, 20);
  FLOPGATE_PACKED(96, 24, 24, 25, 26, 27, 28);
  FLOPGATE_PACKED(128, 32, 32, 33, 34, 35, 36);
  FLOPGATE_PACKED(160, 40, 40, 41, 42, 43, 44);
  FLOPGATE_PACKED(192, 48, 48, 49, 50, 51, 52);
  FLOPGATE_PACKED(224, 56, 56, 57, 58, 59, 60);
  FLOPGATE_PACKED(256, 64, 64, 65, 66, 67, 68);
}

#define FLOPGATE_HELD(n, count, x0, x1, x2, x3, y_, add_)                                       \
  if constexpr (N == (n))                                                                       \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %" #add_ ", 0; wgmma.mma_async.sync.aligned."    \
               "m64n" #n "k16.f32.f16.f16 {" FLOPGATE_TEXT_##count "},"                         \
               "{%" #x0 ",%" #x1 ",%" #x2 ",%" #x3 "}, %" #y_ ", p,1,1,0; }"                    \
               : FLOPGATE_SUMS_##count("+f")                                                    \
               : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "l"(y), "r"(add))

/// The same for halves, with X in registers.
template <class Input, int N, int Count>
__device__ __forceinline__ void wgmma(float (&d)[Count], uint4 x, std::uint64_t y, int add) {
  static_assert(N % 32 == 0 && N <= 128 && std::is_same_v<Input, __half>);
  FLOPGATE_HELD(32, 16, 16, 17, 18, 19, 20, 21);
  FLOPGATE_HELD(64, 32, 32, 33, 34, 35, 36, 37);
  FLOPGATE_HELD(96, 48, 48, 49, 50, 51, 52, 53);
  FLOPGATE_HELD(128, 64, 64, 65, 66, 67, 68, 69);
}
// clang-format on

}  // namespace flopgate::cuda::ptx
