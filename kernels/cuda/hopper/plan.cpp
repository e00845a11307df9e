// Strings together the kernels that a choice needs.
#include <optional>

#include "kernels/cuda/hopper/dmma.hpp"
#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/hopper/prepare.hpp"

namespace flopgate::cuda::hopper {

GemmPlan plan(const GemmProblem& problem, const Choice& choice) {
  if (choice.engine == Engine::dmma) {
    return plan_slices(problem, choice.slices, describe(choice),
                       [dmma = Dmma(problem, choice)](const GemmArgs& args, const Output& output) {
                         dmma.launch(args, output);
                       });
  }

  const bool splits = problem.type == Type::f32;
  const Preparation preparation = splits ? plan_split(problem) : plan_repack(problem);
  const Pipeline pipeline(problem.type, choice, preparation.a, preparation.b);
  std::optional<Dmma> exact;
  if (splits) exact.emplace(problem, choose_exact(problem, current_device(), choice.slices));
  const auto launch = [=](const GemmArgs& args, const Output& output) {
    const Prepared inputs = preparation.launch(args);
    pipeline.launch(inputs.a, inputs.b, output, args.stream, inputs.scale_a, inputs.scale_b,
                    inputs.screen);
    if (exact) exact->launch(args, output, inputs.screen);
  };
  return plan_slices(problem, choice.slices, describe(choice), launch, preparation.workspace_bytes);
}

}  // namespace flopgate::cuda::hopper
