// LIBXSMM through a kernel that it compiles for the shape. Its sgemm would hand all but tiny
// problems to some other BLAS.
#include <libxsmm.h>
#include <libxsmm_version.h>

#include <limits>

#include "bench/peers/cpu_peers.hpp"
#include "kernels/cpu/kernels.hpp"

namespace flopgate::bench {
namespace {

Refusal refusal(const GemmProblem& problem) {
  if (problem.threads > 1) return "LIBXSMM's kernels run on one thread";
  if (problem.alpha != 1 || (problem.beta != 0 && problem.beta != 1)) {
    return "LIBXSMM takes alpha 1 and beta 0 or 1";
  }
  for (const Extent& extent : {problem.a(), problem.b(), problem.c()}) {
    if (extent.span() == 0) return "LIBXSMM takes no empty matrix";
    // Its code holds distances in bytes as 32-bit immediates.
    if (extent.ld > std::numeric_limits<int>::max() / 4 / extent.rows) {
      return "LIBXSMM takes no matrix of 2 GiB";
    }
  }
  return {};
}

std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  // It is column-major, so it computes the transpose of C from those of B and A.
  const GemmCall x(problem);
  const auto alpha = static_cast<float>(problem.alpha);
  const auto beta = static_cast<float>(problem.beta);
  const int flags = LIBXSMM_GEMM_FLAG_NONE;
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  const libxsmm_smmfunction kernel = libxsmm_smmdispatch(x.n, x.m, x.k, &x.b.ld, &x.a.ld, &x.c.ld,
                                                         &alpha, &beta, &flags, &prefetch);
  if (kernel == nullptr) throw Refused("LIBXSMM has no kernel for this shape");
  return {typed_plan<float>(problem, std::string("JIT, ") + libxsmm_get_target_arch(),
                            [kernel](float, auto a, auto b, float, auto c) { kernel(b, a, c); })};
}

}  // namespace

GemmContender libxsmm_peer() {
  GemmContender peer = cpu_peer("libxsmm", LIBXSMM_CONFIG_VERSION, cpu::covers, candidates);
  peer.kernel.refusal = refusal;
  return peer;
}

}  // namespace flopgate::bench
