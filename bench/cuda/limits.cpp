// The GPU's measured limits: the peak of each arithmetic unit, and the read bandwidth.
#include <fmt/format.h>

#include "bench/cuda/cases.hpp"
#include "bench/cuda/control/control.hpp"
#include "bench/cuda/peaks.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::bench {
namespace {

/// `prepare` makes the job when the case first runs.
void add_limit(Catalog& catalog, Gpu& gpu, std::string name, const std::function<Job()>& prepare) {
  const auto run = [&gpu, prepare,
                    iterations = catalog.options.iterations](benchmark::State& state) {
    gpu.testbed.staged = nullptr;
    Job job = prepare();
    job.cache = Cache::cold;
    job.iterations = iterations;
    gpu.memory.run(job.launch);
    gpu.timer.load(job);
    gpu.timer.time(state);
    const bool computes = job.work.flops > 0;
    state.counters[computes ? "FLOP/s" : "bytes_per_second"] = {
        computes ? job.work.flops : job.work.bytes, benchmark::Counter::kIsIterationInvariantRate};
  };
  catalog.cases.push_back({std::move(name), Clock::manual, run});
}

std::byte* zeros(Gpu& gpu, std::int64_t bytes) {
  std::byte* data = gpu.memory.reserve(static_cast<double>(bytes));
  gpu.memory.set(data, std::byte{0}, bytes);
  return data;
}

}  // namespace

void add_gpu_limits(Catalog& catalog, Gpu& gpu, [[maybe_unused]] int capability) {
  std::vector<Peak> peaks = portable_peaks();
#ifdef FLOPGATE_HAS_HOPPER
  if (capability == 90) std::ranges::copy(hopper_peaks(), std::back_inserter(peaks));
#endif
  for (const Peak& peak : peaks) {
    add_limit(
        catalog, gpu, fmt::format("limit/cuda/{}/{}", peak.unit, name(peak.type)), [&gpu, peak] {
          const cuda::Launcher launch(peak.kernel, {kPeakThreads});
          const unsigned blocks = 24 * cuda::current_device().sms;
          auto* sink = reinterpret_cast<float*>(zeros(gpu, 4096));
          return Job{.launch = {[=](int, void*, void* stream) { launch(blocks, sink, stream); }},
                     .work = {.flops = blocks * peak.flops_per_block}};
        });
  }
  add_limit(catalog, gpu, "limit/cuda/read/memory", [&gpu] {
    constexpr std::int64_t kBytes = std::int64_t{1} << 30;
    const auto read = [data = zeros(gpu, kBytes), sms = cuda::current_device().sms](int, void*,
                                                                                    void* stream) {
      control::read_memory(data, kBytes, sms, static_cast<cudaStream_t>(stream));
    };
    return Job{.launch = {read}, .work = {.bytes = kBytes}};
  });
}

}  // namespace flopgate::bench
