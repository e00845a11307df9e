#pragma once

#include <functional>
#include <string>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/operands.hpp"

namespace flopgate::cuda {

using SlicedLaunch = std::function<void(const GemmArgs& args, const Output& output)>;

/// Completes a plan for a kernel that cuts k into `slices`. With one slice the kernel's output is
/// C. With more it is partial sums in the workspace, after the kernel's own `workspace_bytes`, and
/// the batched reduction adds them in a fixed order.
GemmPlan plan_slices(const GemmProblem& problem, int slices, std::string choice,
                     SlicedLaunch launch, std::size_t workspace_bytes = 0);

}  // namespace flopgate::cuda
