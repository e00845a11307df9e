#pragma once
// Times CPU kernels on Google Benchmark's clock, with the frozen controls run between blocks of
// launches while that clock is paused.

#include "bench/timer.hpp"
#include "bench/verify/host_memory.hpp"
#include "controls/controls.hpp"

namespace flopgate::bench {

class CpuTimer final : public Timer {
 public:
  explicit CpuTimer(HostMemory& memory) : memory_(memory) {}

  int cold_copies(const Work& work) const override;
  double estimate(const Job& job) override;
  void load(const Job& job) override;
  void time(benchmark::State& state) override;

 private:
  double time_control(controls::Walk walk, int copy) const;
  void launch(std::int64_t count, int& copy) const;
  void launch_planted(std::int64_t count, int& copy) const;

  HostMemory& memory_;
  Job job_;
  void* workspace_ = nullptr;
};

}  // namespace flopgate::bench
