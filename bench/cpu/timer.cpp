#include "bench/cpu/timer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

namespace flopgate::bench {

using Steady = std::chrono::steady_clock;

int CpuTimer::cold_copies(const Work& work) const {
  double cache = 1 << 20;
  for (const auto& level : benchmark::CPUInfo::Get().caches) {
    cache = std::max(cache, static_cast<double>(level.size));
  }
  // Operands take whole pages, however small they are.
  return 1 + static_cast<int>(3 * cache / std::max(work.bytes, 3 * 4096.0));
}

double CpuTimer::estimate(const Job& job) {
  load(job);
  // A peer may compile its kernel in the first call.
  job.launch.enqueue(0, workspace_, nullptr);
  double best = std::numeric_limits<double>::infinity();
  const auto deadline = Steady::now() + std::chrono::milliseconds(1);
  for (int copy = 0; copy == 0 || Steady::now() < deadline; ++copy) {
    const auto start = Steady::now();
    job.launch.enqueue(copy % job.copies, workspace_, nullptr);
    best = std::min(best, std::chrono::duration<double>(Steady::now() - start).count());
  }
  return best;
}

void CpuTimer::load(const Job& job) {
  job_ = job;
  workspace_ = memory_.workspace(job.launch.workspace_bytes);
}

// The control reads the case's own operands, so it meets the same cache sets, and leaves a warm
// cache warm. Under a cold cache it reads the sets that lie furthest from their next use.
double CpuTimer::time_control(controls::Walk walk, int copy) const {
  constexpr double kCached = 128 << 10;
  constexpr double kShortest = 1 << 20;
  const double uses = 2 * job_.work.flops / std::max(job_.work.bytes, 1.0);
  // A product that uses each element this often is blocked for the cache and bound by arithmetic.
  const double bytes = uses > 32 ? std::min(job_.work.bytes, kCached) : job_.work.bytes;
  const auto size = static_cast<std::size_t>(bytes);
  const int multiplies = static_cast<int>(std::min(std::round(uses), 8.0));
  const std::byte* operands = memory_.reserve(0);
  if (job_.copies < 4) {
    const int passes =
        1 + static_cast<int>(kShortest / std::max(bytes * std::max(multiplies, 1), 1e3));
    return controls::time_product(walk, operands, size, multiplies, passes);
  }
  const auto set = static_cast<std::size_t>(job_.work.bytes) / 64 * 64;
  const int far = (copy + job_.copies / 2) % (job_.copies - 1);
  return controls::time_product(walk, operands + far * set, size, multiplies, 1, set);
}

void CpuTimer::launch(std::int64_t count, int& copy) const {
  for (std::int64_t i = 0; i < count; ++i) {
    job_.launch.enqueue(copy, workspace_, nullptr);
    if (++copy == job_.copies) copy = 0;
  }
}

// Whole launches make up as much of the planted work as they can; spinning stands in for the last
// fraction of one, so that even a single iteration takes exactly as much longer as was asked.
void CpuTimer::launch_planted(std::int64_t count, int& copy) const {
  const double total = static_cast<double>(count) * (1 + job_.planted);
  const auto start = Steady::now();
  launch(static_cast<std::int64_t>(total), copy);
  const auto end = start + (Steady::now() - start) * (total / std::floor(total));
  while (Steady::now() < end) {
  }
}

void CpuTimer::time(benchmark::State& state) {
  // About a millisecond of work lies between two runs of the controls.
  const double launch_size = std::max({job_.work.flops, 2 * job_.work.bytes, 1e3});
  const auto block = 1 + static_cast<std::int64_t>(5e7 / launch_size);
  int copy = 0;
  int visits = 0;
  double stream = 0;
  double panels = 0;
  double issue = 0;
  double chain = 0;
  const auto visit_controls = [&] {
    chain += controls::time_chain();
    issue += controls::time_issue();
    panels += time_control(controls::Walk::panels, copy);
    stream += time_control(controls::Walk::stream, copy);
    ++visits;
  };

  visit_controls();
  for (std::int64_t left = state.max_iterations; left > 0;) {
    const std::int64_t count = std::min(left, block);
    state.KeepRunningBatch(count);
    job_.planted > 0 ? launch_planted(count, copy) : launch(count, copy);
    left -= count;
    if (left == 0) break;
    state.PauseTiming();
    visit_controls();
    state.ResumeTiming();
  }
  state.KeepRunningBatch(1);  // Stops the clock.
  visit_controls();
  state.counters["control_seconds"] = stream / visits;
  state.counters["control_seconds:panels"] = panels / visits;
  state.counters["control_seconds:issue"] = issue / visits;
  state.counters["control_seconds:chain"] = chain / visits;
}

}  // namespace flopgate::bench
