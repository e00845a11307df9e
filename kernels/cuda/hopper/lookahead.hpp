#pragma once
// What a block does while the stream's previous kernel is still running. It may not read its inputs
// yet, but it may have L2 fetch them: whatever that kernel then writes to them lands in L2 too.

#include <array>

#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/operands.hpp"

namespace flopgate::cuda::hopper {

/// The inputs' cache lines in the order of k: for each run of steps, one's and then the other's.
struct Lookahead {
  /// An input that a pass beforehand writes is in L2 already, and is left empty here.
  Input inputs[2];
  /// Side by side in memory, within a run.
  Divisor lines_across[2];
  Divisor in_run;
  int in_run_of_first, run_steps, lines;
  /// 2 takes every other row. Memory then has work while a large input's start is read from L2.
  int spacing[2];
  /// The blocks that find room first while a launch like this one runs. They cover for the others.
  int early_blocks;
  /// The steps that a block takes before it admits the next kernel, whose lines would be gone from
  /// L2 again if it looked ahead too soon.
  int quiet_steps;
};

/// Of A and B together.
double input_bytes(const GemmProblem& problem);

/// Whether one input is large, and the other has so few rows that the time goes to reading it.
bool is_streamed(const GemmProblem& problem, const Device& device);

/// Whether L2 should give the large input up first. A shorter stream may still be there for the
/// next call that reads it.
bool passes_through_l2(const GemmProblem& problem, const Device& device);

/// The most that a launch looks ahead at.
int lookahead_bytes(const GemmProblem& problem, const Device& device);

/// The lines alone: it is left to say which blocks ask for them, and when.
Lookahead list_lines(const GemmProblem& problem, const std::array<Input, 2>& inputs, int run_steps);

/// For a pipeline's grid of `blocks` that each take about `steps`, on a device with room for
/// `slots`.
Lookahead plan_lookahead(const GemmProblem& problem, const Choice& choice, int blocks, int slots,
                         double steps);

}  // namespace flopgate::cuda::hopper
