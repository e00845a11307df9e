#pragma once
// The cost model that ranks a problem's choices. Times are in microseconds, with a cold cache.

#include <array>
#include <cstddef>

#include "kernels/cuda/hopper/choice.hpp"

namespace flopgate::cuda::hopper {

struct Costs {
  double launch;
  /// One stage: per 128 x 128 of tile, per 256 rows read from shared memory, per 256 rows turned
  /// around in it, the factor for a lone warpgroup, and the least that a step can take.
  double product, operands, turning, lone, step;
  /// Per 256 rows that an SM receives, and that it asks for; a row off a line counts `straddle`.
  double receive, request, straddle, latency;
  /// Per megabyte.
  double l2, read, write;
  /// Per tile, per 64 KiB of it, the factor without tensor stores, and the factors for what two
  /// resident blocks or deep buffers leave exposed.
  double tile, results, plain, twice, deep;
  /// Per doubling of a cluster that shares inputs, and its factor on each step.
  double sharing, lockstep;
  /// Fixed, per 64 KiB of partial sums, per megabyte of slices, and per megabyte prepared.
  double cluster, cluster_sums, slices, slice_bytes, prepare, prepare_bytes;
  /// How sharply the slowest part dominates, within a step and overall.
  double step_sharpness, sharpness;
  /// The share of a turn lost where an odd tile falls to a block whose SM is already the busier,
  /// and the wait for each further wave of clusters that split k.
  double imbalance, wave;
  /// The start of a block that cannot move in before the previous kernel ends, and the factor on
  /// reading what one that can has looked ahead at.
  double late, unread;
  /// Per 256 rows of the first stage, per doubling of a cluster that splits k, and the factor on
  /// each step for a block that has half of the shared memory, or that shares with three others.
  double ramp, cluster_size, cramped, fourfold;
};

/// One row for each kind of arithmetic.
using CostTable = std::array<Costs, 7>;
extern const CostTable kCosts;
std::size_t cost_row(Type type, const Choice& choice);

double predict(const GemmProblem& problem, const Choice& choice, const Device& device,
               const CostTable& costs = kCosts);

}  // namespace flopgate::cuda::hopper
