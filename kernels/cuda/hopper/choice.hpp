#pragma once
// How a problem is run on Hopper, apart from running it.

#include <cstdint>
#include <string>
#include <vector>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/hopper/relay.hpp"
#include "kernels/cuda/hopper/shapes.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::cuda::hopper {

/// Blocks on neighbouring tiles can share each read of an input: of A if they are neighbours along
/// n, of B if along m. From its lowest bits up, a block's rank gives its place along n, along m,
/// and its part of k.
struct Sharing {
  /// Counts of those bits: 2 to this power share the input.
  int a = 0;
  int b = 0;

  constexpr int bits() const { return a + b; }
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
  /// In the place of a pass beforehand, the consumers turn `i8` inputs that do not run along k
  /// around in each stage.
  bool transposes = false;
  /// The units of the last wave are cut along k to fill it.
  bool relays = false;

  /// Whether a pass splits the inputs into halves first.
  bool splits_first(Type type) const { return type == Type::f32 && shape.engine == Engine::wgmma; }
  int cuts() const { return cluster_k * slices; }
  int cluster() const { return cluster_k * sharing.blocks(); }
};

/// How a block divides its shared memory.
struct Staging {
  /// The rows of B's tile that are copied, if it runs along k.
  int rows_b = 0;
  int offset_a = 0;
  int stage_bytes = 0;
  int stages = 0;
  /// For each consumer warp.
  int buffers = 0;
};

/// The columns of a tile that can lie within C.
int live_columns(const GemmProblem& problem, const Shape& shape);

/// The blocks that cover C once: a cluster that shares an input may overhang it.
std::int64_t block_count(const GemmProblem& problem, const Choice& choice);

/// A cluster cannot span two of the GPU's groups of SMs, so large ones leave SMs over.
int usable_sms(const Device& device, const Choice& choice);

/// How the last wave would be cut, with that many SMs.
Relay relay_of(const GemmProblem& problem, const Choice& choice, const Device& device);

/// What an input's tile takes in a stage: whole slabs, if it is MN-major.
int tile_bytes(int extent, bool k_major, Type type);

/// As many stages as fit.
Staging stage(const GemmProblem& problem, const Choice& choice, const Device& device);

std::string describe(const Choice& choice);

/// Every sensible way to run a problem.
std::vector<Choice> choices(const GemmProblem& problem, const Device& device);

/// The choice that the model likes best: a pure function of the problem and the device.
Choice choose(const GemmProblem& problem, const Device& device);

/// Whether the Hopper kernels take the problem.
bool accepts(const GemmProblem& problem, const Device& device);

GemmPlan plan(const GemmProblem& problem, const Choice& choice);

}  // namespace flopgate::cuda::hopper
