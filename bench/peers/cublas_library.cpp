#include "bench/peers/cublas_library.hpp"

#include <cuda_fp16.h>
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "kernels/cuda/runtime.hpp"

namespace flopgate::bench::cublas {

const SharedLibrary& library() {
  static const SharedLibrary kLibrary = [] {
    // Any of these would change the precision behind our back.
    for (const char* name : {"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION",
                             "CUBLAS_EMULATE_DOUBLE_PRECISION"}) {
      unsetenv(name);
    }
    return SharedLibrary{FLOPGATE_CUBLAS_SONAME, FLOPGATE_CUBLAS_FOLDER "/" FLOPGATE_CUBLAS_SONAME};
  }();
  return kLibrary;
}

std::string version() {
  const auto part = [](libraryPropertyType property) {
    int value = 0;
    FLOPGATE_CUBLAS(cublasGetProperty, property, &value);
    return value;
  };
  return fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
}

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const std::string text =
      std::string("cuBLAS: ") + FLOPGATE_FIND(library(), cublasGetStatusString)(status);
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) throw Refused(text);
  throw cuda::Error(text);
}

cublasHandle_t handle(void* stream, void* workspace) {
  static cublasContext* const kHandle = [] {
    cublasHandle_t created = nullptr;
    FLOPGATE_CUBLAS(cublasCreate, &created);
    return created;
  }();
  // Setting the stream resets the workspace, so the order matters.
  FLOPGATE_CUBLAS(cublasSetStream, kHandle, static_cast<cudaStream_t>(stream));
  FLOPGATE_CUBLAS(cublasSetWorkspace, kHandle, workspace, kWorkspaceBytes);
  return kHandle;
}

cudaDataType data_type(Scalar scalar) {
  return std::array{CUDA_R_8I, CUDA_R_32I, CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F}.at(
      static_cast<std::size_t>(scalar));
}

cublasComputeType_t compute_type(Scalar scalar) {
  if (scalar == Scalar::i32) return CUBLAS_COMPUTE_32I;
  if (scalar == Scalar::f16) return CUBLAS_COMPUTE_16F;
  return scalar == Scalar::f64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

TypedScalar::TypedScalar(double value, Scalar scalar) {
  const auto keep = [&](auto typed) { std::memcpy(bytes.data(), &typed, sizeof(typed)); };
  if (scalar == Scalar::i32) keep(static_cast<int>(value));
  if (scalar == Scalar::f16) keep(__double2half(value));
  if (scalar == Scalar::f32) keep(static_cast<float>(value));
  if (scalar == Scalar::f64) keep(value);
}

GemmPlan plain_gemm(const GemmProblem& problem) {
  const Scalar output = output_scalar(problem.type);
  const cudaDataType input = data_type(input_scalar(problem.type));
  const TypedScalar alpha(problem.alpha, output);
  const TypedScalar beta(problem.beta, output);
  return {[=](const GemmArgs& args) {
            FLOPGATE_CUBLAS(cublasGemmEx_64, handle(args.stream, args.workspace),
                            operation(problem.layout.a), operation(problem.layout.b), problem.m,
                            problem.n, problem.k, &alpha, args.a, input, problem.a().ld, args.b,
                            input, problem.b().ld, &beta, args.c, data_type(output), problem.c().ld,
                            compute_type(output), CUBLAS_GEMM_DEFAULT);
          },
          kWorkspaceBytes, "GemmEx"};
}

}  // namespace flopgate::bench::cublas
