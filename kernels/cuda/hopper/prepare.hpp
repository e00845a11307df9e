#pragma once
// Passes that rewrite inputs into the workspace in a form that the pipeline can take. They run on
// every launch, as part of it.

#include <cstddef>
#include <cstdint>
#include <functional>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/hopper/screen.hpp"
#include "kernels/cuda/operands.hpp"

namespace flopgate::cuda::hopper {

struct Pointers {
  const void* a = nullptr;
  const void* b = nullptr;
};

/// Whether an input must be copied: tensor copies need 16-byte strides, and wgmma takes bytes only
/// along k, which the pipeline may see to itself.
constexpr bool needs_repack(const Input& input, Type type, bool pipeline_transposes) {
  return !input.aligned || (type == Type::i8 && !input.k_major && !pipeline_transposes);
}

/// Whether the input runs along k by the time that it is copied to shared memory.
constexpr bool staged_k_major(const Input& input, Type type, bool pipeline_transposes) {
  return input.k_major || (type == Type::i8 && needs_repack(input, type, pipeline_transposes));
}

struct Repack {
  /// The inputs as the pipeline will see them.
  Input a;
  Input b;
  std::size_t workspace_bytes = 0;
  /// Given a screen, copies only if that found the inputs unfit for halves.
  std::function<Pointers(const GemmArgs&, Screen)> launch;
};

/// Realigns or transposes the inputs that need it.
Repack plan_repack(const GemmProblem& problem, bool pipeline_transposes);

/// Each 32 floats along k become 32 high halves and 32 low ones, in as many bytes.
constexpr Input as_halves(const Input& input) {
  const int k = (input.k + 31) / 32 * 32;
  return {nullptr, k, input.extent, k, true, true};
}

/// What undoes the scaling of a row: a power of two, as the upper half of a float.
using Unscale = std::uint16_t;

struct Halves {
  Pointers data;
  const Unscale* scale_a = nullptr;
  const Unscale* scale_b = nullptr;
  Screen screen = {};
};

struct Split {
  /// The screen takes the first Screen::kMostBlocks of these.
  std::size_t workspace_bytes = 0;
  std::function<Halves(const GemmArgs&)> launch;
};

/// Splits both float inputs into high and low halves, and screens them.
Split plan_split(const GemmProblem& problem);

}  // namespace flopgate::cuda::hopper
