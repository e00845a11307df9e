#pragma once
// The cost model that ranks a problem's choices. Times are in microseconds, with a cold cache.

#include <array>
#include <cstddef>

#include "kernels/cuda/hopper/choice.hpp"

namespace flopgate::cuda::hopper {

struct Costs {
  double launch;
  /// One stage: per 128 x 128 of tile, and the factor on that for a lone warpgroup.
  double product, lone;
  /// Per 256 rows: read from shared memory, and rewritten in it.
  double operands, turning;
  /// The least that a step can take.
  double step;
  /// Per 256 rows that an SM receives, per 256 that it asks for, what a row off a line counts, and
  /// what one beyond the input counts.
  double receive, request, straddle, overhang;
  /// The round trip of a stage, and what it gains if the input was not looked ahead at.
  double latency, cold;
  /// Per megabyte: read from L2, read from memory, written to it, and read in several waves from
  /// inputs that fill L2.
  double l2, read, write, reread;
  /// Per megabyte that nothing overlaps: the first lap of the stages, and the last wave's results.
  double first, flush;
  /// Where every SM asks for the same lines: the wait at the start, and the factor for rows off a
  /// line.
  double hot, hot_straddle;
  /// Per megabyte of an input that several blocks read.
  double twofold;
  /// Where a cluster splits k: the factor on requests, and the cost per megabyte that several
  /// blocks read.
  double apart, scatter;
  /// The factor on receiving a tile that starts within a line.
  double offset;
  /// Per wave of clusters that cut k three or six ways.
  double odd;
  /// The share that a kernel loses if it barely has the registers to fit twice.
  double squeezed;
  /// The epilogue: per tile, per 64 KiB of it, and the factor for ordinary stores.
  double tile, results, plain;
  /// What shows of an epilogue before the last: with two resident blocks, and with deep buffers.
  double twice, deep;
  /// Factors on a step, if the block shares an input, has half of the shared memory, spills
  /// registers, or runs beside another.
  double lockstep, cramped, spilling, paired;
  /// Summing in a cluster: fixed, per 64 KiB of partial sums, and per further wave.
  double cluster, cluster_sums, wave;
  /// Summing slices: fixed, and per megabyte.
  double slices, slice_bytes;
  /// A pass beforehand: fixed, per megabyte, and per megabyte that does not stay in L2.
  double prepare, prepare_bytes, spill;
  /// How sharply the slowest part dominates, within a step, and overall.
  double step_sharpness, sharpness;
  /// Shares of a turn lost where an odd tile falls to the busier SM, where small blocks land on one
  /// SM while another is free, and where SMs contend (per block for each SM).
  double imbalance, doubling, busy;
  /// The start of a block that cannot move in before the previous kernel ends, and the factor on
  /// reading what one that can has looked ahead at.
  double late, unread;
  /// Starting: per 256 rows of the first stage, for a block that needs a whole SM, and per shared
  /// input.
  double ramp, whole, sharing;
  /// A relay: fixed, per 64 KiB that the last leg adds, and per 64 KiB that a helper hands over.
  double relay, relay_sums, relay_help;
  /// What shows of an epilogue before the last if half of the results wait in registers.
  double held;
  /// Where four blocks share an input: the factor on a step, and the cost of starting.
  double fours, fours_start;
  /// Per megabyte: written from tiles of 64 rows, and less from higher ones; and read, times the
  /// share of the SMs that have no block.
  double narrow, idle;
  /// The megabytes that a block looks ahead at in a microsecond.
  double pace;
  /// The factor on requests where clusters of whole SMs crowd into a few of the GPU's groups, and
  /// the cost per megabyte that some blocks look ahead at for others.
  double packed, covering;
  /// Per megabyte read along k, and per 128 rows of its tile: each row is a stream for memory.
  double height;
  /// Per megabyte read, where SMs drift apart and the next launch cannot make up for it: in a
  /// relay, in one wave that cuts k, for the room left in one wave, and for that in the last of
  /// several.
  double drift_relay, drift_cuts, drift_room, drift_tail;
  /// For the room left in one wave, whatever is read.
  double room;
  /// For each leg of a relay's helper, which waits until its sums have left.
  double relay_leg;
};

/// One row for each kind of arithmetic, and then the same again for streamed problems.
using CostTable = std::array<Costs, 14>;
extern const CostTable kCosts;
std::size_t cost_row(const GemmProblem& problem, const Choice& choice, const Device& device);

double predict(const GemmProblem& problem, const Choice& choice, const Device& device,
               const CostTable& costs = kCosts);

}  // namespace flopgate::cuda::hopper
