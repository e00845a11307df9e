// The one table of kernels. Tests and benchmarks enumerate it.
#include <vector>

#include "flopgate/gemm.hpp"
#include "kernels/cpu/kernels.hpp"
#include "kernels/cuda/kernels.hpp"
#include "kernels/mlu/kernels.hpp"

namespace flopgate {

std::span<const GemmKernel> gemm_kernels() {
  static const std::vector<GemmKernel> kTable{
      cpu::naive(),
      cpu::automatic(),
      mlu::classic(),
      mlu::automatic(),
#if FLOPGATE_HAS_CUDA
      cuda::tiled(cuda::Tiling::small),
      cuda::tiled(cuda::Tiling::medium),
      cuda::tiled(cuda::Tiling::large),
      cuda::tiled(cuda::Tiling::tall),
      cuda::tiled(cuda::Tiling::wide),
      cuda::tiled(cuda::Tiling::huge),
      cuda::automatic(),
#endif
  };
  return kTable;
}

std::span<const ReduceKernel> reduce_kernels() {
  static const std::vector<ReduceKernel> kTable{
#if FLOPGATE_HAS_CUDA
      cuda::reduction(),
#endif
  };
  return kTable;
}

GemmPlan plan_gemm(Backend backend, std::string_view kernel, const GemmProblem& problem) {
  for (const GemmKernel& row : gemm_kernels()) {
    if (row.backend != backend || row.name != kernel || !row.covers(problem)) continue;
    if (const Refusal reason = invalid(problem)) throw Refused(*reason);
    if (const Refusal reason = row.refusal(problem)) throw Refused(*reason);
    return row.plan(problem);
  }
  throw Refused("this build has no " + std::string(name(backend)) + " kernel " +
                std::string(kernel) + " for " + std::string(name(problem.type)) + "/" +
                name(problem.layout));
}

}  // namespace flopgate
