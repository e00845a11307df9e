#include "kernels/cuda/tiled/tilings.hpp"

#include <algorithm>
#include <string>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/split_k.hpp"

namespace flopgate::cuda {
namespace {

TiledKernel find_kernel(Tiling tiling, const GemmProblem& problem) {
  constexpr std::array kByType{tiled_kernel<Type::f32>,    tiled_kernel<Type::f64>,
                               tiled_kernel<Type::f16>,    tiled_kernel<Type::i8>,
                               tiled_kernel<Type::f16f32>, tiled_kernel<Type::bf16f32>};
  return kByType.at(static_cast<std::size_t>(problem.type))(tiling, problem);
}

/// Splits k only to fill SMs that would idle, and never into slices too thin to repay the
/// partial sums that they write.
int slices_for(std::int64_t tiles, std::int64_t k, int resident_blocks) {
  constexpr std::int64_t kThinnest = 128;
  if (tiles == 0) return 1;
  return static_cast<int>(
      std::max<std::int64_t>(1, std::min(resident_blocks / tiles, k / kThinnest)));
}

}  // namespace

GemmPlan plan_tiled(const TiledKernel& kernel, const GemmProblem& problem) {
  const TileShape shape = kernel.shape;
  const Launcher launch(kernel.function, kernel.geometry);
  const auto tiles_m = static_cast<int>(ceil_div(problem.m, shape.m));
  const auto tiles_n = static_cast<int>(ceil_div(problem.n, shape.n));
  const unsigned tiles = grid_size(std::int64_t{tiles_m} * tiles_n);
  const int slices = slices_for(tiles, problem.k, launch.resident_blocks());
  const TileGrid grid{.a = input_a(problem),
                      .b = input_b(problem),
                      .tiles = {tiles_m, tiles_n, 2048 / shape.m},
                      .steps = {static_cast<int>(ceil_div(problem.k, shape.k)), slices}};
  const std::string choice =
      std::to_string(shape.m) + "x" + std::to_string(shape.n) + "x" + std::to_string(shape.k);
  return plan_slices(problem, slices, choice, [=](const GemmArgs& args, const Output& output) {
    TileGrid bound = grid;
    bound.a.data = args.a;
    bound.b.data = args.b;
    bound.c = output;
    launch(dim3(tiles, slices), bound, args.stream);
  });
}

Tiling best_tiling(const GemmProblem& problem, const Device& device) {
  // With split-K, a block needs a tile and a few hundred steps of k.
  const auto fills = [&](std::int64_t m, std::int64_t n) {
    return ceil_div(problem.m, m) * ceil_div(problem.n, n) * ceil_div(problem.k + 1, 512) >=
           device.sms;
  };
  if (problem.m >= 96 && problem.n >= 96 && fills(128, 128)) return Tiling::huge;
  if (problem.n <= 32 && problem.m >= 96 && fills(128, 32)) return Tiling::tall;
  if (problem.m <= 32 && problem.n >= 96 && fills(32, 128)) return Tiling::wide;
  if (problem.m > 32 && problem.n > 32 && fills(64, 64)) return Tiling::large;
  return fills(32, 32) ? Tiling::medium : Tiling::small;
}

GemmKernel tiled(Tiling tiling) {
  constexpr std::array kNames{"small", "medium", "large", "tall", "wide", "huge"};
  return {.name = kNames.at(static_cast<std::size_t>(tiling)),
          .backend = Backend::cuda,
          .covers = covers,
          .refusal = [](const GemmProblem& problem) -> Refusal {
            if (problem.type != Type::bf16f32 || current_device().capability >= 80) return {};
            return "bf16 needs a GPU of compute capability 8.0 or later";
          },
          .plan =
              [tiling](const GemmProblem& problem) {
                return plan_tiled(find_kernel(tiling, problem), problem);
              }};
}

}  // namespace flopgate::cuda
