#include "kernels/mlu/kernels.hpp"

#include <array>

#include "kernels/arithmetic.hpp"
#include "kernels/mlu/matmul.hpp"
#include "kernels/mlu/runtime.hpp"

namespace flopgate::mlu {
namespace {

bool covers(const GemmProblem& problem) {
  return problem.type == Type::f16 && problem.layout == kRowMajor;
}

/// A plan that calls launch(shape, args, queue), unless C is empty.
GemmPlan make_plan(const GemmProblem& problem, const std::string& choice, auto launch) {
  const Matmul shape{problem.m,
                     problem.n,
                     problem.k,
                     problem.a().ld,
                     problem.b().ld,
                     problem.c().ld,
                     static_cast<float>(problem.alpha),
                     static_cast<float>(problem.beta)};
  return {.launch =
              [shape, launch](const GemmArgs& args) {
                if (shape.m == 0 || shape.n == 0) return;
                launch(shape, args, static_cast<cnrtQueue_t>(args.stream));
                check(cnrtGetLastError(), "kernel launch");
              },
          .choice = choice};
}

Refusal classic_refusal(const GemmProblem& problem) {
  const auto [m, n, k] = std::array{problem.m, problem.n, problem.k};
  if (problem.alpha != 1 || problem.beta != 0) return "classic takes only alpha 1 and beta 0";
  if (k > kClassicK || m * k > kClassicAc || m * n > kClassicAc || k * n > kClassicB) {
    return "classic cannot hold this in one core's NRAM: A and C may have " +
           std::to_string(kClassicAc) + " elements, B " + std::to_string(kClassicB) +
           ", and k may be " + std::to_string(kClassicK);
  }
  // __bang_reduce_sum takes whole blocks on every card, and __bang_transpose on the MLU270.
  if (k == 0 || k % 64 != 0 || n % 32 != 0) {
    return "classic needs k a positive multiple of 64 and n a multiple of 32";
  }
  return {};
}

GemmPlan plan_classic(const GemmProblem& problem) {
  return make_plan(problem, "1 task", [](const Matmul& shape, const GemmArgs& args, auto queue) {
    launch_classic(shape, args.a, args.b, args.c, queue);
  });
}

std::int64_t core_count() {
  int device = 0;
  int clusters = 0;
  int cores = 0;
  check(cnrtGetDevice(&device), "cnrtGetDevice");
  check(cnrtDeviceGetAttribute(&clusters, cnrtAttrClusterCount, device), "cnrtDeviceGetAttribute");
  check(cnrtDeviceGetAttribute(&cores, cnrtAttrMcorePerCluster, device), "cnrtDeviceGetAttribute");
  return std::int64_t{clusters} * cores;
}

GemmPlan plan_auto(const GemmProblem& problem) {
  const std::int64_t tiles = ceil_div(problem.m, kTileM) * ceil_div(problem.n, kTileN);
  const auto tasks = static_cast<unsigned>(std::min(tiles, core_count()));
  return make_plan(problem, std::to_string(tasks) + (tasks == 1 ? " task" : " tasks"),
                   [tasks](const Matmul& shape, const GemmArgs& args, auto queue) {
                     launch_auto(shape, args.a, args.b, args.c, tasks, queue);
                   });
}

}  // namespace

GemmKernel classic() {
  return {.name = "classic",
          .backend = kBackend,
          .covers = covers,
          .refusal = classic_refusal,
          .plan = plan_classic};
}

GemmKernel automatic() {
  return {.name = "auto", .backend = kBackend, .covers = covers, .plan = plan_auto};
}

}  // namespace flopgate::mlu
