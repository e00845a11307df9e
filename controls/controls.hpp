#pragma once
// Frozen workloads. Timed beside a case, they show how fast the machine was at that moment.
//
// They share no code and no compiler flags with anything that they control, so a change that slows
// every kernel leaves them alone. Stored baselines hold their times: whoever changes what they do
// must raise kVersion. Each returns the seconds of the faster of two short runs, which an interrupt
// rarely hits both of.

#include <cstddef>

namespace flopgate::controls {

inline constexpr int kVersion = 1;

/// One chain of dependent multiplies: bound by the clock alone.
double time_chain();

/// Independent integer operations, loads and stores: bound by the core's issue slots, which a
/// sibling hardware thread competes for.
double time_issue();

enum class Walk {
  /// In the order of memory.
  stream,
  /// Down the column panels of the largest square that fits, as a register-tiled product does. It
  /// leans on the prefetchers, which a neighbour's traffic disturbs more than it does a stream.
  panels
};

/// Reads `bytes` of floats `passes` times, and feeds each to about `uses` multiply-adds (1 to 8) on
/// the widest vectors that the processor has. It is bound as a matrix product over the same data
/// is: by the level of memory that holds them, or with many uses by arithmetic. The second run
/// starts `stride` bytes after the first.
double time_product(Walk walk, const std::byte* data, std::size_t bytes, int uses, int passes,
                    std::size_t stride = 0);

}  // namespace flopgate::controls
