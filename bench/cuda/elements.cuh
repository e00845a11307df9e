#pragma once
// Elements of any type as doubles, for the verification kernels.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

#include "bench/verify/matrix.hpp"

namespace flopgate::bench {

template <class Visit>
__device__ auto with_element(const Matrix& matrix, std::int64_t offset, Visit visit) {
  switch (matrix.scalar) {
    case Scalar::i8:
      return visit(reinterpret_cast<std::int8_t*>(matrix.data)[offset]);
    case Scalar::i32:
      return visit(reinterpret_cast<int*>(matrix.data)[offset]);
    case Scalar::f16:
      return visit(reinterpret_cast<__half*>(matrix.data)[offset]);
    case Scalar::bf16:
      return visit(reinterpret_cast<__nv_bfloat16*>(matrix.data)[offset]);
    case Scalar::f32:
      return visit(reinterpret_cast<float*>(matrix.data)[offset]);
    default:
      return visit(reinterpret_cast<double*>(matrix.data)[offset]);
  }
}

__device__ inline double element(const Matrix& matrix, std::int64_t offset) {
  return with_element(matrix, offset, []<class T>(const T& value) {
    if constexpr (sizeof(T) == 2) {
      return static_cast<double>(static_cast<float>(value));
    } else {
      return static_cast<double>(value);
    }
  });
}

__device__ inline double element(const Matrix& matrix, std::int64_t row, std::int64_t column) {
  return element(matrix, matrix.extent.offset(row, column));
}

__device__ inline void set_element(const Matrix& matrix, std::int64_t offset, double value) {
  with_element(matrix, offset, [value]<class T>(T& target) { target = static_cast<T>(value); });
}

template <class Body>
__global__ void each_index(std::int64_t count, Body body) {
  for (std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += std::int64_t{gridDim.x} * blockDim.x) {
    body(i);
  }
}

/// Runs `body(i)` on the device for every i below `count`.
template <class Body>
void for_each_index(std::int64_t count, cudaStream_t stream, Body body) {
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>(std::min<std::int64_t>((count + 255) / 256, 1 << 14));
  each_index<<<blocks, 256, 0, stream>>>(count, body);
}

}  // namespace flopgate::bench
