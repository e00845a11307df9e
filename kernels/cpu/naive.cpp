// The plain sgemv-like loop: each row of C gathers A[m, k] times row k of B.
#include "kernels/cpu/kernels.hpp"

namespace flopgate::cpu {
namespace {

void multiply(const GemmProblem& problem, const GemmArgs& args) {
  const auto alpha = static_cast<float>(problem.alpha);
  const auto beta = static_cast<float>(problem.beta);
  for (std::int64_t m = 0; m < problem.m; ++m) {
    const float* a = static_cast<const float*>(args.a) + m * problem.a().ld;
    float* c = static_cast<float*>(args.c) + m * problem.c().ld;
    for (std::int64_t n = 0; n < problem.n; ++n) c[n] = beta == 0 ? 0 : beta * c[n];
    for (std::int64_t k = 0; k < problem.k; ++k) {
      const float* b = static_cast<const float*>(args.b) + k * problem.b().ld;
      const float weight = alpha * a[k];
      for (std::int64_t n = 0; n < problem.n; ++n) c[n] += weight * b[n];
    }
  }
}

}  // namespace

GemmKernel naive() {
  return {.name = "naive",
          .backend = Backend::cpu,
          .covers = covers,
          .plan = [](const GemmProblem& problem) {
            return GemmPlan{[problem](const GemmArgs& args) { multiply(problem, args); }};
          }};
}

}  // namespace flopgate::cpu
