#pragma once
// The emulator's BANG C: keywords, built-in variables and intrinsics, as host C++.
// The last parameter of each intrinsic is left at its default; it lets a violation name the line.
// NOLINTBEGIN(bugprone-reserved-identifier): the names are the vendor's.

#include <concepts>
#include <source_location>
#include <type_traits>

#include "flopgate/mlu/emulator.hpp"
#include "flopgate/mlu/half.hpp"
#include "flopgate/mlu/storage.hpp"

// A file that tests these macros is compiled for one card, and must run on that card's profile.
#ifndef __BANG_ARCH__
#define __BANG_ARCH__ 372
#endif
#define __MLU_NRAM_SIZE__ (__BANG_ARCH__ == 372 ? 768 : 512)
#define __MLU_WRAM_SIZE__ (__BANG_ARCH__ == 592 ? 512 : 1024)
#define __MLU_SRAM_SIZE__ 2048

#define __mlu_global__
#define __mlu_entry__
#define __mlu_func__ inline
#define __ldram__ FLOPGATE_MLU_STORAGE(1)
#define __mlu_shared__ FLOPGATE_MLU_STORAGE(2)
#define __nram__ FLOPGATE_MLU_STORAGE(3)
#define __wram__ FLOPGATE_MLU_STORAGE(4)

using half = flopgate::mlu::emulator::Half;

namespace flopgate::mlu::emulator {

template <class T>
concept Element = std::same_as<T, Half> || std::same_as<T, float>;

inline constexpr int kMemoryCore = 0x80;

/// Where the running core stands in its launch.
struct Position {
  int task, task_x, task_y, task_z;
  int tasks, tasks_x, tasks_y, tasks_z;
  int core, cores, cluster, clusters;
};
extern Position position;

/// The second or third operand of __bang_fusion: a scalar or a vector.
template <Element T>
struct Term {
  Term(const T* values) : vector(values) {}
  Term(std::convertible_to<T> auto value) : scalar(static_cast<T>(value)) {}
  const T* vector = nullptr;
  T scalar = {};
};

void fill(const Site& site, void* dst, unsigned n, const void* value, int value_bytes);

}  // namespace flopgate::mlu::emulator

inline constexpr const int& taskId = flopgate::mlu::emulator::position.task;
inline constexpr const int& taskIdX = flopgate::mlu::emulator::position.task_x;
inline constexpr const int& taskIdY = flopgate::mlu::emulator::position.task_y;
inline constexpr const int& taskIdZ = flopgate::mlu::emulator::position.task_z;
inline constexpr const int& taskDim = flopgate::mlu::emulator::position.tasks;
inline constexpr const int& taskDimX = flopgate::mlu::emulator::position.tasks_x;
inline constexpr const int& taskDimY = flopgate::mlu::emulator::position.tasks_y;
inline constexpr const int& taskDimZ = flopgate::mlu::emulator::position.tasks_z;
inline constexpr const int& coreId = flopgate::mlu::emulator::position.core;
inline constexpr const int& coreDim = flopgate::mlu::emulator::position.cores;
inline constexpr const int& clusterId = flopgate::mlu::emulator::position.cluster;
inline constexpr const int& clusterDim = flopgate::mlu::emulator::position.clusters;

inline bool __is_mpu() { return coreId == flopgate::mlu::emulator::kMemoryCore; }
inline bool __is_ipu() { return !__is_mpu(); }

/// The value is kSpaces * source + destination, in the order of Space.
// clang-format off
enum mluMemcpyDirection_t {
  GDRAM2GDRAM, GDRAM2LDRAM, GDRAM2SRAM, GDRAM2NRAM, GDRAM2WRAM,
  LDRAM2GDRAM, LDRAM2LDRAM, LDRAM2SRAM, LDRAM2NRAM, LDRAM2WRAM,
  SRAM2GDRAM,  SRAM2LDRAM,  SRAM2SRAM,  SRAM2NRAM,  SRAM2WRAM,
  NRAM2GDRAM,  NRAM2LDRAM,  NRAM2SRAM,  NRAM2NRAM,  NRAM2WRAM,
  WRAM2GDRAM,  WRAM2LDRAM,  WRAM2SRAM,  WRAM2NRAM,
};
// clang-format on

/// The two operations in order: Multiply, Add or Subtract.
enum mluFusionOpCode_t {
  FUSION_FMA,
  FUSION_FMS,
  FUSION_FAM,
  FUSION_FSM,
  FUSION_FAA,
  FUSION_FAS,
  FUSION_FSS,
  FUSION_FSA,
};

#define FLOPGATE_WHERE std::source_location where = std::source_location::current()
// Not a constrained parameter: compilers disagree on how to mangle those, and would not link.
#define FLOPGATE_FOR_ELEMENTS \
  template <class T, class = std::enable_if_t<flopgate::mlu::emulator::Element<T>>>

void __memcpy(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
              FLOPGATE_WHERE);
void __memcpy(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
              unsigned dst_stride, int src_stride, int segnum, FLOPGATE_WHERE);
void __memcpy_async(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
                    FLOPGATE_WHERE);
void __memcpy_async(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
                    unsigned dst_stride, int src_stride, int segnum, FLOPGATE_WHERE);

void __sync_io(FLOPGATE_WHERE);
void __sync_move(FLOPGATE_WHERE);
void __sync_compute(FLOPGATE_WHERE);
void __sync(FLOPGATE_WHERE);
void __sync_cluster(FLOPGATE_WHERE);
void __sync_all(FLOPGATE_WHERE);
void __sync_all_ipu(FLOPGATE_WHERE);

template <class T>
  requires(sizeof(T) <= 4)
void __bang_write_value(void* dst, unsigned n, T value, FLOPGATE_WHERE) {
  flopgate::mlu::emulator::fill({"__bang_write_value", where}, dst, n, &value, sizeof(T));
}
template <class T>
  requires(sizeof(T) <= 4)
void __nramset(void* dst, unsigned n, T value, FLOPGATE_WHERE) {
  flopgate::mlu::emulator::fill({"__nramset", where}, dst, n, &value, sizeof(T));
}
FLOPGATE_FOR_ELEMENTS void __bang_write_zero(T* dst, unsigned n, FLOPGATE_WHERE);

FLOPGATE_FOR_ELEMENTS void __bang_add(T* dst, const T* a, const T* b, unsigned n, FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS void __bang_mul(T* dst, const T* a, const T* b, unsigned n, FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS void __bang_mul_scalar(T* dst, const T* src, std::type_identity_t<T> value,
                                             unsigned n, FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS void __bang_cycle_mul(T* dst, const T* src, const T* seg, unsigned n,
                                            unsigned seg_n, FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS void __bang_fusion(mluFusionOpCode_t code, T* dst, const T* a,
                                         std::type_identity_t<flopgate::mlu::emulator::Term<T>> b,
                                         std::type_identity_t<flopgate::mlu::emulator::Term<T>> c,
                                         unsigned n, unsigned seg_n = 0, FLOPGATE_WHERE);

FLOPGATE_FOR_ELEMENTS void __bang_transpose(T* dst, const T* src, unsigned height, unsigned width,
                                            FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS void __bang_reduce_sum(T* dst, const T* src, unsigned n, FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS T __bang_sum(const T* src, unsigned n, FLOPGATE_WHERE);
FLOPGATE_FOR_ELEMENTS void __bang_sumpool(T* dst, const T* src, unsigned channels, unsigned height,
                                          unsigned width, unsigned kernel_h, unsigned kernel_w,
                                          unsigned stride_w, unsigned stride_h, FLOPGATE_WHERE);

void __bang_half2float(float* dst, const half* src, unsigned n, FLOPGATE_WHERE);
void __bang_float2half_rn(half* dst, const float* src, unsigned n, FLOPGATE_WHERE);
void __bang_float2half_rd(half* dst, const float* src, unsigned n, FLOPGATE_WHERE);
inline float __half2float(half value) { return value; }
inline half __float2half(float value) {
  return {value, flopgate::mlu::emulator::Rounding::toward_zero};
}

#undef FLOPGATE_FOR_ELEMENTS
#undef FLOPGATE_WHERE
// NOLINTEND(bugprone-reserved-identifier)
