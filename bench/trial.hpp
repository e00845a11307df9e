#pragma once
// The life of a timed case: verified once, staged when it takes over the backend's memory, and
// checked again on the output of its timed launches.

#include <benchmark/benchmark.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/timer.hpp"
#include "bench/verify/operands.hpp"

namespace flopgate::bench {

class Trial;

/// One backend's memory and timer, which its cases use in turn.
struct Testbed {
  Memory& memory;
  Timer& timer;
  Cache default_cache = Cache::warm;
  /// Whose operands are in memory now.
  const Trial* staged = nullptr;
};

class Trial {
 public:
  /// `job` holds everything but the launch and the number of copies.
  Trial(Testbed& testbed, Job job) : testbed_(testbed), job_(std::move(job)) {}
  virtual ~Trial() = default;

  /// The body of the benchmark. Throws Refused, WrongResult or the backend's errors.
  void measure(benchmark::State& state);

 protected:
  struct Candidate {
    Launch launch;
    std::string choice;
  };

  Memory& memory() { return testbed_.memory; }

  /// Lays out random inputs and fills the first set.
  virtual Operands place(int copies) = 0;
  /// The ways to run the kernel on `operands`. The fastest is kept.
  virtual std::vector<Candidate> candidates(const Operands& operands) = 0;
  /// Whether there may be more than one.
  virtual bool tunes() const = 0;
  /// The passes on integers. They may overwrite the operands.
  virtual void verify_exactly(std::size_t candidate) = 0;
  virtual void reset_output() = 0;
  /// Checks the first set after a launch, and returns the worst relative error.
  virtual double check_output() = 0;
  /// Whether a second launch on the same operands gives the same output.
  virtual bool idempotent() const = 0;

 private:
  void stage();
  std::size_t fastest(const std::vector<Candidate>& options);

  Testbed& testbed_;
  Job job_;
  std::optional<std::size_t> chosen_;
  std::optional<double> error_;
  std::string choice_;
};

}  // namespace flopgate::bench
