#include "controls/controls.hpp"

#include <cstdint>
#include <ctime>

// No inline function or template comes from a header: the linker might take it from
// another file, compiled with that file's flags. The empty asm statements hide values from the
// optimiser, so that every compiler emits the same operations.

namespace flopgate::controls {
namespace {

using Floats4 = float __attribute__((vector_size(16)));
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));

template <class Vector, int kCount>
[[gnu::always_inline]] inline void consume(const Vector (&sums)[kCount]) {
  Vector total{};
#pragma GCC unroll 16
  for (const Vector& sum : sums) total += sum;
  asm volatile("" : : "m"(total));
}

template <class Vector, int kUses>
[[gnu::always_inline]] inline void stream_with(const float* data, std::size_t count) {
  // Eight or more independent sums keep two pipelined multiply-add units busy.
  constexpr int kLoads = (8 + kUses - 1) / kUses;
  constexpr std::size_t kLanes = sizeof(Vector) / sizeof(float);
  Vector sums[kLoads * kUses];
#pragma GCC unroll 16
  for (int s = 0; s < kLoads * kUses; ++s) sums[s] = Vector{} + static_cast<float>(s);
  for (std::size_t i = 0; i + kLoads * kLanes <= count; i += kLoads * kLanes) {
#pragma GCC unroll 8
    for (int load = 0; load < kLoads; ++load) {
      Vector value;
      __builtin_memcpy(&value, data + i + load * kLanes, sizeof value);
#pragma GCC unroll 8
      for (int use = 0; use < kUses; ++use) sums[load * kUses + use] += value * value;
    }
  }
  consume(sums);
}

template <class Vector, int kRows, int kVectors>
[[gnu::always_inline]] inline void panels_with(const float* data, std::size_t side) {
  constexpr std::size_t kLanes = sizeof(Vector) / sizeof(float);
  for (std::size_t left = 0; left + kVectors * kLanes <= side; left += kVectors * kLanes) {
    Vector sums[kRows * kVectors];
#pragma GCC unroll 8
    for (Vector& sum : sums) sum = Vector{};
    for (std::size_t depth = 0; depth < side; ++depth) {
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        Vector value;
        __builtin_memcpy(&value, data + depth * side + left + v * kLanes, sizeof value);
#pragma GCC unroll 8
        for (int row = 0; row < kRows; ++row) {
          sums[row * kVectors + v] += value * data[row * side + depth];
        }
      }
    }
    consume(sums);
  }
}

template <class Vector>
[[gnu::always_inline]] inline void multiply_as(Walk walk, const float* data, std::size_t count,
                                               int uses) {
  if (walk == Walk::panels) {
    std::size_t side = 4;
    while (4 * side * side <= count) side *= 2;
    if (side * side > count) return;
    uses >= 2 ? panels_with<Vector, 4, 2>(data, side) : panels_with<Vector, 1, 8>(data, side);
  } else if (uses >= 8) {
    stream_with<Vector, 8>(data, count);
  } else if (uses >= 4) {
    stream_with<Vector, 4>(data, count);
  } else if (uses >= 2) {
    stream_with<Vector, 2>(data, count);
  } else {
    stream_with<Vector, 1>(data, count);
  }
}

#ifdef __x86_64__
[[gnu::target("avx512f,fma")]] void multiply_avx512(Walk walk, const float* data, std::size_t count,
                                                    int uses) {
  multiply_as<Floats16>(walk, data, count, uses);
}

[[gnu::target("avx2,fma")]] void multiply_avx2(Walk walk, const float* data, std::size_t count,
                                               int uses) {
  multiply_as<Floats8>(walk, data, count, uses);
}
#endif

constexpr std::size_t kSteps = 20000;

void chain() {
  std::uint64_t value = 3;
  for (std::size_t i = 0; i < kSteps; ++i) {
    value *= value;
    asm volatile("" : "+r"(value));
  }
}

void issue() {
  volatile std::uint64_t table[64] = {};
  std::uint64_t a = 1;
  std::uint64_t b = 2;
  std::uint64_t c = 3;
  std::uint64_t d = 4;
  for (std::size_t i = 0; i < kSteps; ++i) {
    a += table[i % 32];
    b ^= i;
    c += i >> 3;
    d -= i;
    table[32 + i % 32] = b;
    asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
  }
}

void multiply(Walk walk, const float* data, std::size_t count, int uses) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return multiply_avx512(walk, data, count, uses);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return multiply_avx2(walk, data, count, uses);
  }
#endif
  multiply_as<Floats4>(walk, data, count, uses);
}

double now() {
  timespec moment{};
  clock_gettime(CLOCK_MONOTONIC, &moment);
  return static_cast<double>(moment.tv_sec) + 1e-9 * static_cast<double>(moment.tv_nsec);
}

template <class Work>
double faster_of_two(Work work) {
  const double start = now();
  work(0);
  const double middle = now();
  work(1);
  const double second = now() - middle;
  return second < middle - start ? second : middle - start;
}

}  // namespace

double time_chain() {
  return faster_of_two([](std::size_t) { chain(); });
}

double time_issue() {
  return faster_of_two([](std::size_t) { issue(); });
}

double time_product(Walk walk, const std::byte* data, std::size_t bytes, int uses, int passes,
                    std::size_t stride) {
  return faster_of_two([&](std::size_t run) {
    const auto* floats = reinterpret_cast<const float*>(data + run * stride);
    for (int pass = 0; pass < passes; ++pass) multiply(walk, floats, bytes / sizeof(float), uses);
  });
}

}  // namespace flopgate::controls
