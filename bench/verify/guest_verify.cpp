// The passes run from the plainest problem to the hardest, one new difficulty at a time, so the
// first to fail names the mistake, and does so before a large shape turns it into a crash.
#include "bench/verify/guest_verify.hpp"

#include <fmt/core.h>

namespace flopgate::bench {
namespace {

GemmProblem resized(GemmProblem problem, std::int64_t m, std::int64_t n, std::int64_t k) {
  problem.m = m;
  problem.n = n;
  problem.k = k;
  return problem;
}

GemmProblem scaled(GemmProblem problem) {
  problem.alpha = 2;
  problem.beta = -1;
  return problem;
}

GemmProblem padded(GemmProblem problem) {
  problem.lda = problem.a().ld + 3;
  problem.ldb = problem.b().ld + 5;
  problem.ldc = problem.c().ld + 7;
  return problem;
}

/// A timed loop passes the same operands again and again, so a kernel that keeps a result or a
/// packed operand would be right there, and fast. Here one operand at a time changes in place.
void verify_nothing_kept(Memory& memory, const GemmProblem& problem, const Planner& planner,
                         const std::string& dump_folder) {
  const GemmPlan plan = planner(problem);
  GemmInputs inputs = random_inputs(problem.type);
  const auto launch = [&](const char* changed) {
    try {
      run_checked(memory, problem, plan, inputs, dump_folder);
    } catch (const WrongResult& wrong) {
      throw WrongResult(fmt::format(
          "right at first, but wrong once {} held new values at the same address. Is a result or a "
          "packed operand kept from the previous call? [{}]",
          changed, wrong.what()));
    }
  };
  run_checked(memory, problem, plan, inputs, dump_folder);
  inputs.a.seed += 10;
  launch("A");
  inputs.b.seed += 10;
  launch("B");
}

}  // namespace

void verify_guest(Memory& memory, const GemmProblem& problem, const Planner& planner,
                  const std::string& dump_folder) {
  const auto also = [&](auto pass, const GemmProblem& variant, std::string_view difficulty) {
    try {
      pass(memory, variant, planner, dump_folder);
    } catch (const Refused&) {
      return;  // A kernel is held only to the problems that it accepts.
    } catch (const WrongResult& wrong) {
      if (difficulty.empty()) throw;
      throw WrongResult(fmt::format("{} [tried with {}: handle that, or decline it in `refusal`]",
                                    wrong.what(), difficulty));
    }
  };
  // In a square problem a transposed access stays inside its matrix.
  const GemmProblem square = resized(problem, 128, 128, 128);
  const GemmProblem ragged = resized(problem, 37, 139, 75);
  also(verify_nothing_kept, square, "");
  also(verify_exact, scaled(square), "other scalars");
  also(verify_exact, ragged, "37 x 139 x 75, which needs a guard on every edge");
  also(verify_exact, padded(ragged), "leading dimensions longer than the matrices");
  verify_exact(memory, problem, planner, dump_folder);
  verify_nothing_kept(memory, problem, planner, dump_folder);
  also(verify_exact, scaled(problem), "other scalars");
}

}  // namespace flopgate::bench
