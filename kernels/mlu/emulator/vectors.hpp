#pragma once
// What the vector intrinsics share.

#include <algorithm>
#include <limits>

#include "kernels/mlu/emulator/core.hpp"

namespace flopgate::mlu::emulator {

/// Elements in the 128 bytes that the vector unit takes at once.
template <class T>
constexpr std::int64_t kBlock = 128 / sizeof(T);

/// A half saturates as it is rounded; the host's floats need this pass.
template <class T>
void saturate(T* values, std::size_t n) {
  if constexpr (std::same_as<T, float>) {
    if (!profile().is_2xx()) return;
    constexpr float kMax = std::numeric_limits<float>::max();
    for (float& value : std::span(values, n)) value = std::clamp(value, -kMax, kMax);
  }
}

/// dst[i] = operation(a[i], b[i]).
template <class T, class Operation>
void apply(T* dst, const T* a, const T* b, std::size_t n, Operation operation) {
  for (std::size_t i = 0; i < n; ++i) dst[i] = operation(a[i], b[i]);
  saturate(dst, n);
}

template <class T>
Region check_dst_and_src(const Call& call, T* dst, const T* src, unsigned n) {
  call.length("n", n, kBlock<T>);
  call.vector("src", src, n, Use::read);
  return call.vector("dst", dst, n, Use::write);
}

}  // namespace flopgate::mlu::emulator
