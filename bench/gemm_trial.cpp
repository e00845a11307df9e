#include "bench/gemm_trial.hpp"

#include <cmath>

#include "bench/verify/gemm_verify.hpp"
#include "bench/verify/guest_verify.hpp"

namespace flopgate::bench {
namespace {

/// Why the bench's own inputs rule a problem out.
Refusal unverifiable(const GemmProblem& problem) {
  const Scalar output = output_scalar(problem.type);
  if (static_cast<std::size_t>(problem.alignment) < size_of(output)) {
    return "the offset is not a multiple of the element size";
  }
  // Eight standard deviations of an element must fit in the output type.
  const double unit = problem.type == Type::i8 ? 127 : 1;
  const double largest =
      8 * std::abs(problem.alpha) * std::sqrt(static_cast<double>(problem.k)) * unit * unit / 3 +
      std::abs(problem.beta) * unit;
  const double limit = output == Scalar::f16 ? 65504 : output == Scalar::i32 ? 0x1p31 : 3e38;
  if (largest > limit) return "with these scalars the result would overflow its type";
  if (largest > 0 && largest < (output == Scalar::f16 ? 0x1p-8 : 1e-30)) {
    return "with these scalars the result would underflow its type";
  }
  return {};
}

}  // namespace

GemmTrial::GemmTrial(Testbed& testbed, const Job& job, GemmContender contender,
                     const GemmProblem& problem, int offset, bool guest, std::string dump_folder)
    : Trial(testbed, job),
      contender_(std::move(contender)),
      problem_(problem),
      offset_(offset),
      guest_(guest),
      dump_folder_(std::move(dump_folder)) {}

const std::vector<GemmPlan>& GemmTrial::plans() {
  if (plans_.empty()) {
    for (const Refusal& reason :
         {invalid(problem_), unverifiable(problem_), contender_.kernel.refusal(problem_)}) {
      if (reason) throw Refused(*reason);
    }
    place_operands(memory(), problem_);  // A shape too large for memory stops here.
    plans_ = contender_.plans(problem_);
  }
  return plans_;
}

Operands GemmTrial::place(int copies) {
  plans();
  Operands operands = place_operands(memory(), problem_, copies, offset_);
  check_.emplace(memory(), problem_, operands, random_inputs(problem_.type));
  return operands;
}

std::vector<Trial::Candidate> GemmTrial::candidates(const Operands& operands) {
  std::vector<Candidate> bound;
  for (const GemmPlan& plan : plans()) bound.push_back({bind(plan, operands), plan.choice});
  return bound;
}

void GemmTrial::verify_exactly(std::size_t candidate) {
  plans();
  const Planner planner = [&](const GemmProblem& problem) {
    if (problem == problem_) return plans_.at(candidate);
    if (const Refusal reason = contender_.kernel.refusal(problem)) throw Refused(*reason);
    return contender_.plans(problem).at(candidate);
  };
  (guest_ ? verify_guest : verify_exact)(memory(), problem_, planner, dump_folder_);
}

}  // namespace flopgate::bench
