// `auto`: runs the schedule chosen for a problem, on one thread or on a grid of them.
#include "kernels/arithmetic.hpp"
#include "kernels/cpu/kernels.hpp"
#include "kernels/cpu/schedule.hpp"

namespace flopgate::cpu {
namespace {

Operands without_data(const GemmProblem& problem) {
  return {.m = problem.m,
          .n = problem.n,
          .k = problem.k,
          .lda = problem.a().ld,
          .ldb = problem.b().ld,
          .ldc = problem.c().ld,
          .alpha = static_cast<float>(problem.alpha),
          .beta = static_cast<float>(problem.beta)};
}

Operands with_data(Operands x, const GemmArgs& args) {
  x.a = static_cast<const float*>(args.a);
  x.b = static_cast<const float*>(args.b);
  x.c = static_cast<float*>(args.c);
  x.workspace = static_cast<float*>(args.workspace);
  return x;
}

/// Where part `part` of `parts` starts. Inner cuts fall on multiples of `unit`.
Index cut(Index total, int part, int parts, Index unit) {
  return part == parts ? total : total * part / parts / unit * unit;
}

/// The cells share nothing that is written, so the threads never wait for each other.
void multiply_grid(const Operands& whole, const Schedule& schedule, Index workspace_floats) {
  const int cells = schedule.row_parts * schedule.column_parts;
#pragma omp parallel for num_threads(cells) schedule(static)
  for (int cell = 0; cell < cells; ++cell) {
    const int i = cell / schedule.column_parts;
    const int j = cell % schedule.column_parts;
    const Index top = cut(whole.m, i, schedule.row_parts, 1);
    const Index left = cut(whole.n, j, schedule.column_parts, kLine);
    Operands x = whole;
    x.m = cut(whole.m, i + 1, schedule.row_parts, 1) - top;
    x.n = cut(whole.n, j + 1, schedule.column_parts, kLine) - left;
    x.a += top * x.lda;
    x.b += left;
    x.c += top * x.ldc + left;
    x.workspace += cell * workspace_floats;
    schedule.isa->multiply(x, schedule.blocking);
  }
}

GemmPlan plan(const GemmProblem& problem) {
  // With no products to add, what is left is the plain loop's scaling of C. As in BLAS, A and B are
  // then not read.
  if (std::min({problem.m, problem.n, problem.k}) == 0 || problem.alpha == 0) {
    GemmProblem scaling = problem;
    scaling.k = 0;
    return naive().plan(scaling);
  }
  return plan_schedule(problem, choose_schedule(problem, this_machine()));
}

}  // namespace

GemmPlan plan_schedule(const GemmProblem& problem, const Schedule& schedule) {
  const int cells = schedule.row_parts * schedule.column_parts;
  const Index rows = ceil_div(problem.m, schedule.row_parts);
  // A page each, so that one thread's prefetcher does not pull in another's lines.
  const Index floats = round_up(schedule.isa->workspace(rows, schedule.blocking), 1024);
  return {.launch =
              [shape = without_data(problem), schedule, cells, floats](const GemmArgs& args) {
                const Operands x = with_data(shape, args);
                if (cells > 1) return multiply_grid(x, schedule, floats);
                schedule.isa->multiply(x, schedule.blocking);
              },
          .workspace_bytes = cells * floats * sizeof(float),
          .choice = describe(schedule)};
}

GemmKernel automatic() {
  return {.name = "auto", .backend = Backend::cpu, .covers = covers, .plan = plan};
}

}  // namespace flopgate::cpu
