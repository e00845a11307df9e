#pragma once
// The passes that a GEMM kernel goes through: exact on small integers, then on random reals.

#include <functional>
#include <string>

#include "bench/verify/gemm_check.hpp"

namespace flopgate::bench {

using Planner = std::function<GemmPlan(const GemmProblem&)>;

/// Places A, B and C at exactly the problem's alignment, or `offset` bytes past a page if given.
Operands place_operands(Memory& memory, const GemmProblem& problem, int copies = 1, int offset = 0);

Launch bind(const GemmPlan& plan, const Operands& operands);

/// The inputs to time on: reals in [-1, 1), or the whole range of i8.
GemmInputs random_inputs(Type type);

/// One launch on `inputs`. Returns the worst error seen relative to |A||B|. Throws WrongResult.
double run_checked(Memory& memory, const GemmProblem& problem, const GemmPlan& plan,
                   const GemmInputs& inputs, const std::string& dump_folder);

/// Checks for exact equality on integers. Scalars that would spoil exactness give way to small
/// whole ones, for which `planner` is asked. Throws WrongResult.
void verify_exact(Memory& memory, const GemmProblem& problem, const Planner& planner,
                  const std::string& dump_folder = {});

/// Both passes. Returns the worst error seen relative to |A||B|. Throws WrongResult.
double verify_gemm(Memory& memory, const GemmProblem& problem, const Planner& planner,
                   const std::string& dump_folder = {});

}  // namespace flopgate::bench
