// `auto`: the Hopper kernels where they apply, and the best portable tiling anywhere else.
#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/hopper/dots.hpp"
#include "kernels/cuda/tiled/tilings.hpp"

namespace flopgate::cuda {

GemmKernel automatic() {
  GemmKernel kernel = tiled(Tiling::small);
  kernel.name = "auto";
  kernel.plan = [](const GemmProblem& problem) {
    const Device device = current_device();
#ifdef FLOPGATE_HAS_HOPPER
    if (hopper::accepts(problem, device)) {
      if (hopper::prefers_dots(problem)) return hopper::plan_dots(problem);
      return hopper::plan(problem, hopper::choose(problem, device));
    }
#endif
    return tiled(best_tiling(problem, device)).plan(problem);
  };
  return kernel;
}

}  // namespace flopgate::cuda
