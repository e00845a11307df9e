#pragma once
// What the two cuBLAS peers share.

#include <cublas_v2.h>

#include <array>
#include <cstddef>
#include <string>

#include "bench/peers/shared_library.hpp"
#include "flopgate/gemm.hpp"

namespace flopgate::bench::cublas {

inline constexpr std::size_t kWorkspaceBytes = std::size_t{64} << 20;

/// Both throw Refused where the library is missing.
const SharedLibrary& library();
std::string version();

/// Throws Refused if cuBLAS does not support the call, and cuda::Error on any other failure.
void check(cublasStatus_t status);

/// The process's handle, set to work on this stream and in this workspace.
cublasHandle_t handle(void* stream, void* workspace);

cudaDataType data_type(Scalar scalar);
cublasComputeType_t compute_type(Scalar scalar);

/// A scalar in the type that cuBLAS will read it as.
struct alignas(8) TypedScalar {
  TypedScalar(double value, Scalar scalar);
  std::array<std::byte, 8> bytes{};
};

inline cublasOperation_t operation(Order order) {
  return order == Order::n ? CUBLAS_OP_N : CUBLAS_OP_T;
}

/// One call of cublasGemmEx.
GemmPlan plain_gemm(const GemmProblem& problem);

}  // namespace flopgate::bench::cublas

/// Calls a function of cuBLAS or cuBLASLt, looked up once, and checks its status.
#define FLOPGATE_CUBLAS(function, ...)                                                          \
  [&] {                                                                                         \
    static auto* const kLookedUp = FLOPGATE_FIND(flopgate::bench::cublas::library(), function); \
    flopgate::bench::cublas::check(kLookedUp(__VA_ARGS__));                                     \
  }()
