#pragma once

#include "bench/timer.hpp"
#include "bench/verify/host_memory.hpp"

namespace flopgate::bench {

class CpuTimer final : public Timer {
 public:
  explicit CpuTimer(HostMemory& memory) : memory_(memory) {}

  int cold_copies(const Work& work) const override;
  double estimate(const Job& job) override;
  void load(const Job& job) override;
  void time(benchmark::State& state) override;

 private:
  HostMemory& memory_;
  Job job_;
  void* workspace_ = nullptr;
};

}  // namespace flopgate::bench
