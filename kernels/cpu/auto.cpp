// `auto`: runs the schedule chosen for a problem, on one thread or on a grid of them.
#include <algorithm>
#include <functional>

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

/// A page for each thread, so that one's prefetcher does not pull in another's lines.
Index whole_pages(Index floats) { return round_up(floats, 1024); }

/// The threads' workspaces come first, then the product of each part of k but the first.
struct Team {
  Team(const GemmProblem& problem, const Schedule& chosen)
      : schedule(chosen),
        cells(chosen.row_parts * chosen.column_parts * chosen.depth_parts),
        cell_floats(whole_pages(
            chosen.isa->workspace(ceil_div(problem.m, chosen.row_parts), chosen.blocking))),
        product_floats(whole_pages(problem.m * problem.n)) {}

  [[nodiscard]] Index product_start(int part) const {
    return cells * cell_floats + (part - 1) * product_floats;
  }

  [[nodiscard]] Operands cell(const Operands& whole, int index) const {
    const int j = index % schedule.column_parts;
    const int i = index / schedule.column_parts % schedule.row_parts;
    const int part = index / schedule.column_parts / schedule.row_parts;
    const Index top = cut(whole.m, i, schedule.row_parts, 1);
    const Index left = cut(whole.n, j, schedule.column_parts, kLine);
    const Index first = cut(whole.k, part, schedule.depth_parts, 1);
    Operands x = whole;
    x.m = cut(whole.m, i + 1, schedule.row_parts, 1) - top;
    x.n = cut(whole.n, j + 1, schedule.column_parts, kLine) - left;
    x.k = cut(whole.k, part + 1, schedule.depth_parts, 1) - first;
    if (part > 0) {
      x.c = whole.workspace + product_start(part);
      x.ldc = whole.n;
      x.beta = 0;
    }
    x.a += top * x.lda + first;
    x.b += first * x.ldb + left;
    x.c += top * x.ldc + left;
    x.workspace += index * cell_floats;
    return x;
  }

  /// The cells share nothing that is written.
  void multiply(const Operands& whole) const {
#pragma omp parallel num_threads(cells)
    {
#pragma omp for schedule(static) nowait
      for (int index = 0; index < cells; ++index) {
        schedule.isa->multiply(cell(whole, index), schedule.blocking);
      }
      if (schedule.depth_parts > 1) add_parts(whole);
    }
  }

  /// Called by every thread.
  void add_parts(const Operands& whole) const {
    constexpr Index kRun = 16 * kLine;
#pragma omp barrier
#pragma omp for collapse(2) schedule(static) nowait
    for (Index i = 0; i < whole.m; ++i) {
      for (Index left = 0; left < whole.n; left += kRun) {
        float* c = whole.c + i * whole.ldc + left;
        for (int part = 1; part < schedule.depth_parts; ++part) {
          const float* product = whole.workspace + product_start(part) + i * whole.n + left;
          std::transform(c, c + std::min(kRun, whole.n - left), product, c, std::plus());
        }
      }
    }
  }

  Schedule schedule;
  int cells;
  Index cell_floats, product_floats;
};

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
  const Team team(problem, schedule);
  return {.launch =
              [shape = without_data(problem), team](const GemmArgs& args) {
                const Operands x = with_data(shape, args);
                if (team.cells > 1) return team.multiply(x);
                team.schedule.isa->multiply(x, team.schedule.blocking);
              },
          .workspace_bytes = team.product_start(schedule.depth_parts) * sizeof(float),
          .choice = describe(schedule)};
}

GemmKernel automatic() {
  return {.name = "auto", .backend = Backend::cpu, .covers = covers, .plan = plan};
}

}  // namespace flopgate::cpu
