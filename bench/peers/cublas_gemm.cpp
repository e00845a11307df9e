#include <cublasLt.h>
#include <fmt/format.h>

#include <memory>

#include "bench/peers/cublas.hpp"
#include "bench/peers/cublas_library.hpp"

namespace flopgate::bench {
namespace {

using namespace cublas;

constexpr int kAlgorithms = 16;

cublasLtHandle_t lt_handle() {
  static cublasLtContext* const kHandle = [] {
    cublasLtHandle_t created = nullptr;
    FLOPGATE_CUBLAS(cublasLtCreate, &created);
    return created;
  }();
  return kHandle;
}

/// cuBLASLt's descriptors of one problem, held by value so that nothing needs freeing.
struct Descriptors {
  explicit Descriptors(const GemmProblem& problem) {
    const Scalar output = output_scalar(problem.type);
    FLOPGATE_CUBLAS(cublasLtMatmulDescInit_internal, &product, sizeof(product),
                    compute_type(output), data_type(output));
    const auto transpose = [&](cublasLtMatmulDescAttributes_t which, Order order) {
      const cublasOperation_t value = operation(order);
      FLOPGATE_CUBLAS(cublasLtMatmulDescSetAttribute, &product, which, &value, sizeof(value));
    };
    transpose(CUBLASLT_MATMUL_DESC_TRANSA, problem.layout.a);
    transpose(CUBLASLT_MATMUL_DESC_TRANSB, problem.layout.b);
    const auto describe = [](cublasLtMatrixLayoutOpaque_t& layout, Extent extent, Scalar scalar) {
      FLOPGATE_CUBLAS(cublasLtMatrixLayoutInit_internal, &layout, sizeof(layout), data_type(scalar),
                      extent.inner(), extent.outer(), extent.ld);
    };
    describe(a, problem.a(), input_scalar(problem.type));
    describe(b, problem.b(), input_scalar(problem.type));
    describe(c, problem.c(), output);
  }

  cublasLtMatmulDescOpaque_t product{};
  cublasLtMatrixLayoutOpaque_t a{}, b{}, c{};
};

std::vector<cublasLtMatmulHeuristicResult_t> algorithms(Descriptors& d, std::uint32_t alignment) {
  cublasLtMatmulPreferenceOpaque_t preference{};
  FLOPGATE_CUBLAS(cublasLtMatmulPreferenceInit_internal, &preference, sizeof(preference));
  const auto prefer = [&](cublasLtMatmulPreferenceAttributes_t which, auto value) {
    FLOPGATE_CUBLAS(cublasLtMatmulPreferenceSetAttribute, &preference, which, &value,
                    sizeof(value));
  };
  prefer(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{kWorkspaceBytes});
  for (const auto which :
       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
    prefer(which, alignment);
  }
  std::vector<cublasLtMatmulHeuristicResult_t> found(kAlgorithms);
  int count = 0;
  try {
    FLOPGATE_CUBLAS(cublasLtMatmulAlgoGetHeuristic, lt_handle(), &d.product, &d.a, &d.b, &d.c, &d.c,
                    &preference, kAlgorithms, found.data(), &count);
  } catch (const Refused&) {
    count = 0;
  }
  found.resize(count);
  return found;
}

std::vector<GemmPlan> column_major_candidates(const GemmProblem& problem) {
  std::vector<GemmPlan> plans{plain_gemm(problem)};
  if (std::min({problem.m, problem.n, problem.k}) == 0) return plans;
  const auto d = std::make_shared<Descriptors>(problem);
  const TypedScalar alpha(problem.alpha, output_scalar(problem.type));
  const TypedScalar beta(problem.beta, output_scalar(problem.type));
  for (const auto& result : algorithms(*d, problem.alignment)) {
    const auto launch = [=, algorithm = result.algo](const GemmArgs& args) {
      FLOPGATE_CUBLAS(cublasLtMatmul, lt_handle(), &d->product, &alpha, args.a, &d->a, args.b,
                      &d->b, &beta, args.c, &d->c, args.c, &d->c, &algorithm, args.workspace,
                      kWorkspaceBytes, static_cast<cudaStream_t>(args.stream));
    };
    plans.push_back({launch, kWorkspaceBytes, fmt::format("Lt {}", plans.size())});
  }
  return plans;
}

/// A row-major C is the column-major product of the transposes, in the other order.
std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  if (problem.layout.c == Order::n) return column_major_candidates(problem);
  const auto other = [](Order order) { return order == Order::n ? Order::t : Order::n; };
  GemmProblem swapped = problem;
  swapped.layout = {other(problem.layout.b), other(problem.layout.a), Order::n};
  std::swap(swapped.m, swapped.n);
  std::swap(swapped.lda, swapped.ldb);
  std::vector<GemmPlan> plans = column_major_candidates(swapped);
  for (GemmPlan& plan : plans) {
    plan.launch = [launch = plan.launch](GemmArgs args) {
      std::swap(args.a, args.b);
      launch(args);
    };
  }
  return plans;
}

}  // namespace

GemmContender cublas_gemm() {
  return {{.name = "cublas",
           .backend = Backend::cuda,
           .covers = [](const GemmProblem&) { return true; }},
          version(),
          candidates};
}

}  // namespace flopgate::bench
