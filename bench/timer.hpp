#pragma once
// One timer for each backend serves our kernels and their peers alike.

#include <benchmark/benchmark.h>

#include "bench/options.hpp"
#include "bench/verify/memory.hpp"

namespace flopgate::bench {

/// What one launch does at the least.
struct Work {
  double flops = 0;
  double bytes = 0;
};

struct Job {
  Launch launch;
  /// Sets of operands to rotate through.
  int copies = 1;
  Cache cache = Cache::warm;
  Work work;
  int threads = 1;
  /// Launches made for each one that is counted, less one; above 0 only under --plant.
  double planted = 0;
  /// The count that --iterations fixes, or 0.
  std::int64_t iterations = 0;
};

class Timer {
 public:
  virtual ~Timer() = default;

  /// How many sets of operands keep the cache cold.
  virtual int cold_copies(const Work& work) const = 0;
  /// A quick figure, in seconds a launch, to choose among a peer's candidates.
  virtual double estimate(const Job& job) = 0;
  /// Prepares and warms up the job that `time` will run.
  virtual void load(const Job& job) = 0;
  /// Runs the state's iterations, always starting with copy 0, and adds the timer's counters.
  virtual void time(benchmark::State& state) = 0;
};

}  // namespace flopgate::bench
