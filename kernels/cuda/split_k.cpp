#include "kernels/cuda/split_k.hpp"

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/kernels.hpp"

namespace flopgate::cuda {

GemmPlan plan_slices(const GemmProblem& problem, int slices, std::string choice,
                     SlicedLaunch launch, std::size_t workspace_bytes) {
  const Scalar scalar = output_scalar(problem.type);
  Output output{.m = static_cast<int>(problem.m), .n = static_cast<int>(problem.n)};
  if (slices == 1) {
    output.ld = problem.c().ld;
    output.alpha = problem.alpha;
    output.beta = problem.beta;
    output.aligned = lines_aligned(problem, problem.c(), scalar);
    return {[output, launch = std::move(launch)](const GemmArgs& args) {
              Output c = output;
              c.data = args.c;
              launch(args, c);
            },
            workspace_bytes, std::move(choice)};
  }

  output.ld = round_up(problem.m, 8);
  output.slice_stride = output.ld * problem.n;
  output.aligned = true;
  const ReducePlan sum = reduction().plan({.types = {scalar, scalar, scalar},
                                           .m = problem.m,
                                           .n = problem.n,
                                           .slices = slices,
                                           .lda = output.ld,
                                           .ldc = problem.c().ld,
                                           .ldd = problem.c().ld,
                                           .alpha = problem.alpha,
                                           .beta = problem.beta,
                                           .alignment = problem.alignment});
  const std::size_t offset = round_up(workspace_bytes, 256);
  return {[output, offset, sum, launch = std::move(launch)](const GemmArgs& args) {
            Output partials = output;
            partials.data = static_cast<std::byte*>(args.workspace) + offset;
            launch(args, partials);
            sum.launch({.a = partials.data, .c = args.c, .d = args.c, .stream = args.stream});
          },
          offset + output.slice_stride * slices * size_of(scalar),
          choice + " split " + std::to_string(slices)};
}

}  // namespace flopgate::cuda
