#pragma once
// How a problem is run on Hopper, apart from running it.

#include <cstdint>
#include <string>
#include <vector>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/hopper/shapes.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::cuda::hopper {

/// Two blocks on neighbouring tiles can share each read of an input: of A if they are neighbours
/// along n, of B if along m. Sharing both takes four blocks.
struct Sharing {
  bool a = false;
  bool b = false;

  /// How many of the low bits of a block's rank give its tile; the others give its part of k.
  constexpr int bits() const { return (a ? 1 : 0) + (b ? 1 : 0); }
  constexpr int blocks() const { return 1 << bits(); }
};

struct Choice {
  Shape shape;
  /// Blocks meant to share an SM, so that one's epilogue hides behind another's products.
  int resident = 1;
  Sharing sharing = {};
  /// k is cut `cluster_k` ways within a cluster, summed through shared memory, and `slices` ways
  /// between clusters, summed by a second kernel.
  int cluster_k = 1;
  int slices = 1;
  /// Stages give way to buffers for a whole tile of results, which then drain during the next tile.
  bool deep_buffers = false;
  /// The consumers rewrite each stage, in the place of a pass beforehand: they turn `i8` inputs
  /// that do not run along k around, and split floats.
  bool prepares = false;

  /// Whether a pass splits the inputs into halves first.
  bool splits_first(Type type) const {
    return type == Type::f32 && shape.engine == Engine::wgmma && !prepares;
  }
  int cluster() const { return cluster_k * sharing.blocks(); }
};

/// How a block divides its shared memory.
struct Staging {
  int offset_a = 0;
  int stage_bytes = 0;
  int stages = 0;
  /// For each consumer warp.
  int buffers = 0;
};

/// The blocks that cover C once: a pair that shares an input may overhang it.
std::int64_t block_count(const GemmProblem& problem, const Choice& choice);

/// What an input's tile takes in a stage: whole slabs, if it is MN-major.
int tile_bytes(int extent, bool k_major, Type type);

/// As many stages as fit.
Staging stage(const GemmProblem& problem, const Choice& choice, const Device& device);

std::string describe(const Choice& choice, Type type);

/// Every sensible way to run a problem.
std::vector<Choice> choices(const GemmProblem& problem, const Device& device);

/// The choice that the model likes best: a pure function of the problem and the device.
Choice choose(const GemmProblem& problem, const Device& device);

/// Whether the Hopper kernels take the problem.
bool accepts(const GemmProblem& problem, const Device& device);

GemmPlan plan(const GemmProblem& problem, const Choice& choice);

}  // namespace flopgate::cuda::hopper
