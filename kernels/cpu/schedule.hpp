#pragma once
// How `auto` takes on a problem: a pure function of the problem and the machine.

#include <span>
#include <string>

#include "flopgate/gemm.hpp"
#include "kernels/cpu/isa.hpp"

namespace flopgate::cpu {

struct Machine {
  /// Widest first.
  std::span<const Isa> isas;
  Index l2_bytes = 0;
  /// AMD's cores read L3 half as fast as L2, and their prefetchers follow any stride. The L3 of
  /// Intel's servers is hardly faster than memory.
  bool amd = false;
  /// Zen 4 takes a 512-bit vector in two halves, so loads and stores of sums cost it twice as much.
  bool halved = false;

  Index l2_floats() const { return l2_bytes / Index{sizeof(float)}; }
};

Machine this_machine();

struct Schedule {
  const Isa* isa = nullptr;
  Blocking blocking;
  /// C is cut into a grid with a thread for each cell.
  int row_parts = 1;
  int column_parts = 1;
  /// And k into parts, each with a grid of its own. Their products are added in order.
  int depth_parts = 1;
};

/// For a problem with no size of zero.
Schedule choose_schedule(const GemmProblem& problem, const Machine& machine);

std::string describe(const Schedule& schedule);

/// Runs any schedule whose cells are at least one vector wide, or whose method is `dots`, and
/// that has no more parts of k than k.
GemmPlan plan_schedule(const GemmProblem& problem, const Schedule& schedule);

}  // namespace flopgate::cpu
