#pragma once
// Passes that rewrite inputs into the workspace in a form that the pipeline can take. They run on
// every launch, as part of it.

#include <cstddef>
#include <functional>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/hopper/screen.hpp"
#include "kernels/cuda/operands.hpp"

namespace flopgate::cuda::hopper {

/// What the pipeline reads in one launch.
struct Prepared {
  const void* a = nullptr;
  const void* b = nullptr;
  const float* scale_a = nullptr;
  const float* scale_b = nullptr;
  Screen screen = {};
};

struct Preparation {
  /// The inputs as the pipeline will see them.
  Input a;
  Input b;
  std::size_t workspace_bytes = 0;
  std::function<Prepared(const GemmArgs&)> launch;
};

/// Whether an input of 8- or 16-bit elements must be copied: tensor copies need 16-byte strides,
/// and wgmma takes bytes only along k.
constexpr bool needs_repack(const Input& input, Type type) {
  return !input.aligned || (type == Type::i8 && !input.k_major);
}

/// Realigns or transposes the inputs that need it.
Preparation plan_repack(const GemmProblem& problem);

/// Splits both float inputs into high and low halves, and screens them.
Preparation plan_split(const GemmProblem& problem);

}  // namespace flopgate::cuda::hopper
