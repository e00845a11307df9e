#include "bench/cpu/timer.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

namespace flopgate::bench {

int CpuTimer::cold_copies(const Work& work) const {
  double cache = 1 << 20;
  for (const auto& level : benchmark::CPUInfo::Get().caches) {
    cache = std::max(cache, static_cast<double>(level.size));
  }
  // Operands take whole pages, however small they are.
  return 1 + static_cast<int>(3 * cache / std::max(work.bytes, 3 * 4096.0));
}

double CpuTimer::estimate(const Job& job) {
  using Clock = std::chrono::steady_clock;
  load(job);
  double best = std::numeric_limits<double>::infinity();
  const auto deadline = Clock::now() + std::chrono::milliseconds(1);
  for (int copy = 0; copy == 0 || Clock::now() < deadline; ++copy) {
    const auto start = Clock::now();
    job.launch.enqueue(copy % job.copies, workspace_, nullptr);
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

void CpuTimer::load(const Job& job) {
  job_ = job;
  workspace_ = memory_.workspace(job.launch.workspace_bytes);
}

void CpuTimer::time(benchmark::State& state) {
  int copy = 0;
  double owed = 0;
  while (state.KeepRunning()) {
    for (owed += 1 + job_.planted; owed >= 1; owed -= 1) {
      job_.launch.enqueue(copy, workspace_, nullptr);
      if (++copy == job_.copies) copy = 0;
    }
  }
}

}  // namespace flopgate::bench
