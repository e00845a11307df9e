// Batched reduction. It is bound by memory, so each thread keeps eight 16-byte loads in flight.
// Where the output alone gives too few threads, groups within a block share out the slices and
// their sums are added in a fixed order, so the result never varies.
#include <algorithm>
#include <bit>

#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kInFlight = 8;

struct Params {
  ReduceArgs args;
  /// In packs of elements.
  std::int64_t rows, packs, lda, ldc, ldd, stride;
  int slices;
  int lanes_log2;
  double alpha, beta;
};

template <class A, class D, class S, int Count>
__global__ void __launch_bounds__(kThreads, 4) reduce(const __grid_constant__ Params p) {
  using Sum = Pack<Wide<A>, Count>;
  __shared__ Sum shares[kThreads];
  const int lanes = 1 << p.lanes_log2;
  const int groups = kThreads >> p.lanes_log2;
  const int group = static_cast<int>(threadIdx.x) >> p.lanes_log2;
  const std::int64_t index =
      (std::int64_t{blockIdx.x} << p.lanes_log2) + (threadIdx.x & (lanes - 1));
  const bool inside = index < p.packs;
  const std::int64_t column = p.rows == p.packs ? 0 : index / p.rows;
  const std::int64_t row = index - column * p.rows;
  // Held as plain words, so that halves are not taken apart while other loads wait to be issued.
  using Raw = std::conditional_t<Count == 1, Pack<A, 1>, uint4>;
  const auto* a = static_cast<const Raw*>(p.args.a) + row + column * p.lda + group * p.stride;
  const std::int64_t step = groups * p.stride;
  ptx::await_previous_kernel();

  Pack<D, Count> c{};
  if (inside && group == 0 && p.beta != 0) {
    c = static_cast<const Pack<D, Count>*>(p.args.c)[row + column * p.ldc];
  }
  Sum sum{};
  for (int left = inside ? p.slices - group : 0; left > 0; left -= kInFlight * groups) {
    Raw values[kInFlight] = {};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i, a += step) {
      if (i * groups < left) values[i] = *a;
    }
#pragma unroll
    for (const Raw& raw : values) {
      const auto value = bits_as<Pack<A, Count>>(raw);
#pragma unroll
      for (int j = 0; j < Count; ++j) sum.at[j] += static_cast<Wide<A>>(value.at[j]);
    }
  }
  if (groups > 1) {
    shares[threadIdx.x] = sum;
    __syncthreads();
  }
  if (!inside || group != 0) return;
#pragma unroll 4
  for (int other = 1; other < groups; ++other) {
    const Sum part = shares[threadIdx.x + other * lanes];
#pragma unroll
    for (int j = 0; j < Count; ++j) sum.at[j] += part.at[j];
  }
  const auto alpha = static_cast<S>(p.alpha);
  const auto beta = static_cast<S>(p.beta);
#pragma unroll
  for (int j = 0; j < Count; ++j) {
    c.at[j] = static_cast<D>(alpha * static_cast<S>(sum.at[j]) + beta * static_cast<S>(c.at[j]));
  }
  static_cast<Pack<D, Count>*>(p.args.d)[row + column * p.ldd] = c;
}

template <class A, class D, class S>
ReducePlan plan_typed(const ReduceProblem& problem) {
  const std::int64_t m = problem.m;
  const bool dense =
      problem.n == 1 || (problem.a().ld == m && problem.c().ld == m && problem.d().ld == m);
  const std::int64_t rows = dense ? m * problem.n : m;
  const std::int64_t strides =
      problem.stride() | (dense ? 0 : problem.a().ld | problem.c().ld | problem.d().ld);
  constexpr int kWide = 16 / sizeof(A);
  const int count = problem.alignment >= 16 && (rows | strides) % kWide == 0 ? kWide : 1;

  const std::int64_t packs = m * problem.n / count;
  const std::int64_t full = std::int64_t{current_device().sms} * 512;
  unsigned groups = 1;
  while (groups < 32 && packs * groups < full && problem.slices > 2 * groups) groups *= 2;
  const Params params{.rows = rows / count,
                      .packs = packs,
                      .lda = problem.a().ld / count,
                      .ldc = problem.c().ld / count,
                      .ldd = problem.d().ld / count,
                      .stride = problem.stride() / count,
                      .slices = static_cast<int>(problem.slices),
                      .lanes_log2 = std::countr_zero(kThreads / groups),
                      .alpha = problem.alpha,
                      .beta = problem.beta};
  const Launcher<Params> launch(count == 1 ? reduce<A, D, S, 1> : reduce<A, D, S, kWide>,
                                {kThreads});
  const unsigned blocks = grid_size(ceil_div(packs, kThreads / groups));
  return {[=](const ReduceArgs& args) {
    Params bound = params;
    bound.args = args;
    launch(blocks, bound, args.stream);
  }};
}

ReducePlan plan(const ReduceProblem& problem) {
  const ReduceTypes types = problem.types;
  if (types.slices == Scalar::f64) return plan_typed<double, double, double>(problem);
  if (types.slices == Scalar::i32) return plan_typed<int, int, int>(problem);
  if (types.slices == Scalar::f16) return plan_typed<__half, __half, __half>(problem);
  if (types.output == Scalar::f32) return plan_typed<float, float, float>(problem);
  if (types.scalars == Scalar::f32) return plan_typed<float, __half, float>(problem);
  return plan_typed<float, __half, __half>(problem);
}

}  // namespace

ReduceKernel reduction() {
  return {.name = "auto",
          .backend = Backend::cuda,
          .covers =
              [](const ReduceProblem& problem) {
                return std::ranges::count(kReduceTypes, problem.types) != 0;
              },
          .refusal = [](const ReduceProblem& problem) { return invalid(problem); },
          .plan = plan};
}

}  // namespace flopgate::cuda
