#pragma once
// Google Benchmark 1.9.0 stopped dividing a threaded case's real time by its thread count.

#include "tools/results/run.hpp"

namespace flopgate::results {

/// Whether the run's library is from before that change.
bool divides_time_by_threads(const Run& run);

/// Gives such a run the real times that a newer library would have written. True if any changed.
bool undivide_thread_times(Run& run);

}  // namespace flopgate::results
