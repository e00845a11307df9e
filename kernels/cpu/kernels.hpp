#pragma once

#include "flopgate/gemm.hpp"

namespace flopgate::cpu {

/// CPU kernels multiply row-major floats.
inline bool covers(const GemmProblem& problem) {
  return problem.type == Type::f32 && problem.layout == kRowMajor;
}

GemmKernel naive();
GemmKernel automatic();

}  // namespace flopgate::cpu
