#pragma once

#include "bench/verify/gemm_verify.hpp"

namespace flopgate::bench {

/// verify_exact, and the passes that show a new kernel's usual mistakes although a suite's shapes
/// are round and its scalars are 1 and 0. A problem that `planner` refuses is left out, except for
/// `problem` itself. Throws WrongResult.
void verify_guest(Memory& memory, const GemmProblem& problem, const Planner& planner,
                  const std::string& dump_folder = {});

}  // namespace flopgate::bench
