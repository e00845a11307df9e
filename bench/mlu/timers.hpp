#pragma once
// The ways to measure a bridged MLU kernel: by notifiers on a card, by counts on the emulator.

#include "bench/mlu/bridge.hpp"
#include "bench/timer.hpp"

namespace flopgate::bench {

/// Runs a state's iterations, each with `planted` extra launches on average.
using MluLoop = void (*)(benchmark::State& state, const DeviceCall& call, double planted);

/// The card's own time for the kernel, free of launch overhead.
void time_kernel(benchmark::State& state, const DeviceCall& call, double planted);
/// Elapsed time for the copies in, the kernel, the sync and the copy out.
void time_round_trip(benchmark::State& state, const DeviceCall& call, double planted);
#ifdef FLOPGATE_MLU_EMULATED
/// The `count:` counters of one launch. The state's time is the host's, and means nothing.
void count_kernel(benchmark::State& state, const DeviceCall& call, double planted);
#endif

class MluTimer final : public Timer {
 public:
  explicit MluTimer(MluLoop loop) : loop_(loop) {}

  int cold_copies(const Work&) const override {
    throw Refused("MLU cases have no cold-cache mode");
  }
  double estimate(const Job&) override { throw Refused("MLU kernels are not autotuned"); }
  void load(const Job& job) override { job_ = job; }
  void time(benchmark::State& state) override;

 private:
  MluLoop loop_;
  Job job_;
};

}  // namespace flopgate::bench
