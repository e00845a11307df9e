#include "kernels/cuda/hopper/dmma.hpp"

#include <algorithm>

#include "kernels/arithmetic.hpp"

namespace flopgate::cuda::hopper {
namespace {

Launcher<DmmaParams> make_launcher(const GemmProblem& problem, const Choice& choice) {
  const DmmaKernel kernel = problem.type == Type::f64 ? dmma_kernel<double>(problem, choice)
                                                      : dmma_kernel<float>(problem, choice);
  return {kernel.function, kernel.geometry};
}

}  // namespace

Dmma::Dmma(const GemmProblem& problem, const Choice& choice)
    : params_{.grid = {.a = input_a(problem),
                       .b = input_b(problem),
                       .tiles_m = static_cast<int>(ceil_div(problem.m, choice.tile_m)),
                       .tiles_n = static_cast<int>(ceil_div(problem.n, choice.tile_n))},
              .cluster = choice.cluster_k},
      launcher_(make_launcher(problem, choice)),
      grid_(grid_size(std::int64_t{params_.grid.tiles_m} * params_.grid.tiles_n * choice.cluster_k),
            choice.slices),
      resident_blocks_(launcher_.resident_blocks()) {}

void Dmma::launch(const GemmArgs& args, const Output& output, Screen screen) const {
  DmmaParams p = params_;
  p.grid.a.data = args.a;
  p.grid.b.data = args.b;
  p.grid.c = output;
  p.screen = screen;
  // A kernel that will most likely find nothing to do should find that out in one wave.
  dim3 grid = grid_;
  if (screen.flags != nullptr) grid.x = std::min(grid.x, resident_blocks_);
  launcher_(grid, p, args.stream);
}

}  // namespace flopgate::cuda::hopper
