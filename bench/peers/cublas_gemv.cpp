#include <memory>

#include "bench/peers/cublas.hpp"
#include "bench/peers/cublas_library.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::bench {
namespace {

using namespace cublas;

std::shared_ptr<const void> device_ones(std::int64_t count, Scalar scalar) {
  const TypedScalar one(1, scalar);
  std::vector<std::byte> bytes;
  for (std::int64_t i = 0; i < count; ++i) {
    bytes.insert(bytes.end(), one.bytes.data(), one.bytes.data() + size_of(scalar));
  }
  void* data = nullptr;
  cuda::check(cudaMalloc(&data, bytes.size()), "allocating a vector of ones");
  cuda::check(cudaMemcpy(data, bytes.data(), bytes.size(), cudaMemcpyHostToDevice), "copying ones");
  return {data, cudaFree};
}

void gemv(const ReduceProblem& problem, const void* ones, const ReduceArgs& args) {
  cublasHandle_t context = handle(args.stream, args.workspace);
  const auto rows = static_cast<int>(problem.m * problem.n);
  const auto slices = static_cast<int>(problem.slices);
  const auto ld = static_cast<int>(problem.stride());
  const auto alpha = static_cast<float>(problem.alpha);
  const auto beta = static_cast<float>(problem.beta);
  if (problem.types.slices == Scalar::f64) {
    FLOPGATE_CUBLAS(cublasDgemv, context, CUBLAS_OP_N, rows, slices, &problem.alpha,
                    static_cast<const double*>(args.a), ld, static_cast<const double*>(ones), 1,
                    &problem.beta, static_cast<double*>(args.d), 1);
  } else if (problem.types.slices == Scalar::f32) {
    FLOPGATE_CUBLAS(cublasSgemv, context, CUBLAS_OP_N, rows, slices, &alpha,
                    static_cast<const float*>(args.a), ld, static_cast<const float*>(ones), 1,
                    &beta, static_cast<float*>(args.d), 1);
  } else {
    FLOPGATE_CUBLAS(cublasHSHgemvStridedBatched, context, CUBLAS_OP_N, rows, slices, &alpha,
                    static_cast<const __half*>(args.a), ld, 0, static_cast<const __half*>(ones), 1,
                    0, &beta, static_cast<__half*>(args.d), 1, 0, 1);
  }
}

/// gemv itself, and the same product as a GEMM with one column.
std::vector<ReducePlan> candidates(const ReduceProblem& problem) {
  const Scalar scalar = problem.types.slices;
  const auto ones = device_ones(problem.slices, scalar);
  const GemmPlan gemm = plain_gemm({.type = scalar == Scalar::f64   ? Type::f64
                                            : scalar == Scalar::f32 ? Type::f32
                                                                    : Type::f16,
                                    .m = problem.m * problem.n,
                                    .n = 1,
                                    .k = problem.slices,
                                    .lda = problem.stride(),
                                    .alpha = problem.alpha,
                                    .beta = problem.beta});
  return {
      {[=](const ReduceArgs& args) { gemv(problem, ones.get(), args); }, kWorkspaceBytes, "gemv"},
      {[=](const ReduceArgs& args) {
         gemm.launch({args.a, ones.get(), args.d, args.workspace, args.stream});
       },
       kWorkspaceBytes, gemm.choice}};
}

bool covers(const ReduceProblem& problem) {
  return problem.types.slices == problem.types.output && problem.types.slices != Scalar::i32;
}

Refusal refusal(const ReduceProblem& problem) {
  if (problem.a().ld == problem.m && problem.d().ld == problem.m && problem.stride() < 1LL << 31) {
    return {};
  }
  return "gemv needs slices without padding, of under 2^31 elements";
}

}  // namespace

ReduceContender cublas_gemv() {
  return {{.name = "cublas", .backend = Backend::cuda, .covers = covers, .refusal = refusal},
          version(),
          candidates};
}

}  // namespace flopgate::bench
