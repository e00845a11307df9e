#include "bench/cpu/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bench/cpu/probes.hpp"
#include "bench/verify/host_memory.hpp"

namespace flopgate::bench {
namespace {

void report(benchmark::State& state, const char* counter, double each) {
  state.counters[counter] = {each * static_cast<double>(state.iterations()),
                             benchmark::Counter::kIsRate};
}

void time_fma(benchmark::State& state) {
  constexpr std::int64_t kRounds = 10'000;
  const CpuProbes probes = cpu_probes();
  while (state.KeepRunning()) {
    float result = probes.multiply_add(kRounds, 1e-4F);
    benchmark::DoNotOptimize(result);
  }
  report(state, "FLOP/s", kRounds * probes.flops_per_round);
  state.SetLabel(std::string(probes.isa));
}

/// The size of one cache of this level, or 0.
std::int64_t cache_bytes(int level) {
  const auto& caches = benchmark::CPUInfo::Get().caches;
  const auto found = std::ranges::find(caches, level, &benchmark::CPUInfo::CacheInfo::level);
  return found == caches.end() ? 0 : found->size;
}

/// A size that overflows the level before and fits well inside this one; level 4 is memory.
std::int64_t working_set(int level) {
  const std::int64_t l2 = cache_bytes(2);
  const std::int64_t l3 = cache_bytes(3);
  if (level == 4) return std::clamp<std::int64_t>(4 * l3, 128 << 20, 1 << 30);
  if (cache_bytes(level) == 0) throw Refused(fmt::format("this CPU reports no L{} cache", level));
  return level == 2 ? l2 / 2 : std::min(4 * l2, l2 + l3 / 2);
}

class ReadLimit {
 public:
  explicit ReadLimit(int level) : level_(level) {}

  void operator()(benchmark::State& state) {
    if (data_.empty()) {
      // An odd number of units keeps the streams out of each other's cache sets.
      const std::size_t count = (working_set(level_) / sizeof(float) / kProbeUnit | 1) * kProbeUnit;
      std::byte* bytes = memory_->reserve(static_cast<double>(count * sizeof(float)));
      data_ = {reinterpret_cast<float*>(bytes), count};
      std::ranges::fill(data_, 1.0F);
    }
    const CpuProbes probes = cpu_probes();
    probes.sum(data_);
    while (state.KeepRunning()) {
      float result = probes.sum(data_);
      benchmark::DoNotOptimize(result);
    }
    report(state, "bytes_per_second", static_cast<double>(data_.size_bytes()));
    state.SetLabel(fmt::format("{} KiB, {}", data_.size_bytes() >> 10, probes.isa));
  }

 private:
  int level_;
  std::shared_ptr<HostMemory> memory_ = std::make_shared<HostMemory>();
  std::span<float> data_;
};

}  // namespace

void add_cpu_limits(Catalog& catalog) {
  catalog.cases.push_back({.name = "limit/cpu/fma/f32", .run = time_fma});
  catalog.cases.push_back({.name = "limit/cpu/read/l2", .run = ReadLimit(2)});
  catalog.cases.push_back({.name = "limit/cpu/read/l3", .run = ReadLimit(3)});
  catalog.cases.push_back({.name = "limit/cpu/read/memory", .run = ReadLimit(4)});
}

}  // namespace flopgate::bench
