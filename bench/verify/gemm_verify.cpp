#include "bench/verify/gemm_verify.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/arithmetic.hpp"

namespace flopgate::bench {
namespace {

constexpr int kRangeA = 3;
constexpr int kRangeB = 5;
constexpr int kRangeC = 8;

bool small_whole(double scalar) { return scalar == std::trunc(scalar) && std::abs(scalar) <= 4; }

/// How many products one element may sum so that every partial sum, in any order, is exact.
std::int64_t exact_terms(const GemmProblem& problem) {
  const double roundoff = unit_roundoff(output_scalar(problem.type));
  const double largest = roundoff == 0 ? 0x1p31 - 1 : 1 / roundoff;
  return static_cast<std::int64_t>((largest - std::abs(problem.beta) * kRangeC) /
                                   (std::max(1.0, std::abs(problem.alpha)) * kRangeA * kRangeB));
}

}  // namespace

Operands place_operands(Memory& memory, const GemmProblem& problem, int copies, int offset) {
  const Scalar input = input_scalar(problem.type);
  return {memory,
          {{nullptr, input, problem.a()},
           {nullptr, input, problem.b()},
           {nullptr, output_scalar(problem.type), problem.c()}},
          offset != 0 ? offset : problem.alignment % 256,
          copies};
}

Launch bind(const GemmPlan& plan, const Operands& operands) {
  const Matrix a = operands.at(kA);
  const Matrix b = operands.at(kB);
  const Matrix c = operands.at(kC);
  const std::ptrdiff_t stride = operands.at(kA, 1).data - a.data;
  return {[launch = plan.launch, a = a.data, b = b.data, c = c.data, stride](
              int copy, void* workspace, void* stream) {
            launch({a + copy * stride, b + copy * stride, c + copy * stride, workspace, stream});
          },
          plan.workspace_bytes};
}

GemmInputs random_inputs(Type type) {
  const int range = type == Type::i8 ? 127 : 0;
  return {{.seed = 4, .range = range}, {.seed = 5, .range = range}, {.seed = 6, .range = range}};
}

double run_checked(Memory& memory, const GemmProblem& problem, const GemmPlan& plan,
                   const GemmInputs& inputs, const std::string& dump_folder) {
  const Operands operands = place_operands(memory, problem);
  GemmCheck check(memory, problem, operands, inputs);
  memory.run(bind(plan, operands));
  return check.verify(0, dump_folder);
}

void verify_exact(Memory& memory, const GemmProblem& problem, const Planner& planner,
                  const std::string& dump_folder) {
  GemmProblem exact = problem;
  if (!small_whole(exact.alpha)) exact.alpha = 2;
  if (!small_whole(exact.beta)) exact.beta = -1;
  const GemmPlan plan = planner(exact);

  // Thinning A by rows and B by columns leaves each element a share of the k indices. Together the
  // elements cover every k, over several passes when there are too few of them.
  const std::int64_t period = std::max<std::int64_t>(1, ceil_div(exact.k, exact_terms(exact)));
  const std::int64_t period_a = std::clamp<std::int64_t>(exact.m, 1, period);
  const std::int64_t period_b = ceil_div(period, period_a);
  for (std::int64_t phase = 0; phase < period_b; phase += std::max<std::int64_t>(1, exact.n)) {
    const GemmInputs inputs{{.seed = 1, .range = kRangeA, .period = period_a},
                            {.seed = 2,
                             .range = kRangeB,
                             .period = period_b,
                             .k_step = period_a,
                             .phase = phase,
                             .k_is_row = true},
                            {.seed = 3, .range = kRangeC}};
    run_checked(memory, exact, plan, inputs, dump_folder);
  }
}

double verify_gemm(Memory& memory, const GemmProblem& problem, const Planner& planner,
                   const std::string& dump_folder) {
  verify_exact(memory, problem, planner, dump_folder);
  return run_checked(memory, problem, planner(problem), random_inputs(problem.type), dump_folder);
}

}  // namespace flopgate::bench
