#pragma once
// How a problem is run on Hopper, apart from running it.

#include <cstdint>
#include <string>
#include <vector>

#include "flopgate/gemm.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::cuda::hopper {

enum class Engine {
  /// The TMA and wgmma pipeline. f32 goes through it as pairs of halves.
  wgmma,
  /// Double-precision tensor cores: f64, and f32 when small or unfit for halves.
  dmma,
};

/// Two blocks on neighbouring tiles can share each read of an input.
enum class Pairing { none, share_a, share_b };

struct Choice {
  Engine engine = Engine::wgmma;
  /// A block's tile of C.
  int tile_m = 0;
  int tile_n = 0;
  /// Blocks meant to share an SM, so that one's epilogue hides behind another's products.
  int resident = 1;
  Pairing pairing = Pairing::none;
  /// k is cut `cluster_k` ways within a cluster, summed through shared memory, and `slices` ways
  /// between clusters, summed by a second kernel.
  int cluster_k = 1;
  int slices = 1;

  int cluster() const { return pairing == Pairing::none ? cluster_k : 2; }
};

std::string describe(const Choice& choice);

/// Elements of k in one step of an engine's loop.
int step_depth(const Choice& choice, Type type);

/// Every sensible way to run a problem.
std::vector<Choice> choices(const GemmProblem& problem, const Device& device);

/// A model of the time with a cold cache, in microseconds.
double predict(const GemmProblem& problem, const Choice& choice, const Device& device);

/// The choice that the model likes best: a pure function of the problem and the device.
Choice choose(const GemmProblem& problem, const Device& device);

/// The best dmma choice with this many slices: where f32 goes when halves cannot carry it.
Choice choose_exact(const GemmProblem& problem, const Device& device, int slices);

/// Whether the Hopper kernels take the problem.
bool accepts(const GemmProblem& problem, const Device& device);

GemmPlan plan(const GemmProblem& problem, const Choice& choice);

}  // namespace flopgate::cuda::hopper
