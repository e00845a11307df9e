// One warp multiplies one WarpTile straight from global memory: the component of the WMMA tilings,
// on its own.
#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/operands.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/wmma/warp_tile.cuh"

namespace flopgate::cuda {
namespace {

struct Params {
  GemmArgs args;
  int lda, ldb, ldc;
  bool c_row_major;
};

template <int M, int N, bool AKMajor, bool BKMajor>
__global__ void __launch_bounds__(32) multiply(const Params p) {
  using Warp = WarpTile<__half, M, N, AKMajor, BKMajor>;
  ptx::await_previous_kernel();
  typename Warp::Inputs inputs;
  inputs.load(static_cast<const __half*>(p.args.a), p.lda, static_cast<const __half*>(p.args.b),
              p.ldb);
  Warp sums;
  sums.multiply_add(inputs);
#pragma unroll
  for (int j = 0; j < N / 16; ++j) {
    float* first = static_cast<float*>(p.args.c) + 16 * j * (p.c_row_major ? 1 : p.ldc);
    sums.store_columns(j, first, p.ldc, p.c_row_major);
  }
}

using Function = void (*)(Params);

Function find_function(const GemmProblem& problem) {
  return with_flags(
      input_a(problem).k_major, input_b(problem).k_major, [&]<class A, class B>(A, B) -> Function {
        const auto is = [&](int m, int n) { return problem.m == m && problem.n == n; };
        if (is(16, 16)) return multiply<16, 16, A::value, B::value>;
        if (is(32, 16)) return multiply<32, 16, A::value, B::value>;
        if (is(32, 32)) return multiply<32, 32, A::value, B::value>;
        if (is(64, 32)) return multiply<64, 32, A::value, B::value>;
        return nullptr;
      });
}

Refusal refusal(const GemmProblem& problem) {
  if (problem.k != 16 || find_function(problem) == nullptr) {
    return "a warp tile is 16x16x16, 32x16x16, 32x32x16 or 64x32x16";
  }
  if (problem.alpha != 1 || problem.beta != 0) return "a warp tile takes no alpha or beta";
  const std::int64_t strides = problem.a().ld | problem.b().ld | problem.c().ld;
  if (problem.alignment < 32 || strides % 8 != 0 || strides >= 1 << 24) {
    return "WMMA needs 32-byte alignment, and strides that are multiples of 8 below 2^24";
  }
  return {};
}

GemmPlan plan(const GemmProblem& problem) {
  return {[problem, launch = Launcher(find_function(problem), {32})](const GemmArgs& args) {
    launch(1,
           {args, static_cast<int>(problem.a().ld), static_cast<int>(problem.b().ld),
            static_cast<int>(problem.c().ld), problem.layout.c == Order::t},
           args.stream);
  }};
}

}  // namespace

GemmKernel warp_multiply() {
  return {.name = "warp",
          .backend = Backend::cuda,
          .covers = [](const GemmProblem& problem) { return problem.type == Type::f16f32; },
          .refusal = refusal,
          .plan = plan};
}

}  // namespace flopgate::cuda
