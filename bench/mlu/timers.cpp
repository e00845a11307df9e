#include "bench/mlu/timers.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#ifdef FLOPGATE_MLU_EMULATED
#include "flopgate/mlu/emulator.hpp"
#include "kernels/arithmetic.hpp"
#endif

namespace flopgate::bench {
namespace {

struct Stopwatch {
  const DeviceCall& call;
  mlu::Notifier start = mlu::make_notifier();
  mlu::Notifier end = mlu::make_notifier();

  void place(const mlu::Notifier& notifier) const {
    mlu::check(cnrtPlaceNotifier(notifier.get(), call.queue.get()), "cnrtPlaceNotifier");
  }

  /// Places the end, waits for it, and returns what `reader` finds since the start.
  float stop(auto reader) const {
    place(end);
    mlu::sync(call.queue);
    float result = 0;
    mlu::check(reader(start.get(), end.get(), &result), "reading a notifier");
    return result;
  }
};

/// Makes the whole launches that are owed, and returns the fraction left.
double launch_owed(const DeviceCall& call, double owed) {
  for (auto left = static_cast<std::int64_t>(owed); left > 0; --left) call.launch();
  return owed - std::floor(owed);
}

}  // namespace

void time_kernel(benchmark::State& state, const DeviceCall& call, double planted) {
  // Notifiers resolve a microsecond, too coarse for one small launch.
  constexpr std::int64_t kBatch = 32;
  const Stopwatch watch{call};
  double owed = 0;
  for (std::int64_t left = state.max_iterations;;) {
    const std::int64_t batch = std::clamp<std::int64_t>(left, 1, kBatch);
    if (!state.KeepRunningBatch(batch)) break;
    left -= batch;
    watch.place(watch.start);
    owed = launch_owed(call, owed + static_cast<double>(batch) * (1 + planted));
    state.SetIterationTime(1e-6 * watch.stop(cnrtNotifierDuration));
  }
}

void time_round_trip(benchmark::State& state, const DeviceCall& call, double planted) {
  const Stopwatch watch{call};
  double owed = 0;
  while (state.KeepRunning()) {
    watch.place(watch.start);
    // The copies bypass the queue, so the start must have been reached before they begin.
    mlu::sync(call.queue);
    call.a.upload();
    call.b.upload();
    if (call.problem.beta != 0) call.c.upload();
    owed = launch_owed(call, owed + 1 + planted);
    mlu::sync(call.queue);
    call.c.download();
    state.SetIterationTime(1e-3 * watch.stop(cnrtNotifierElapsedTime));
  }
}

#ifdef FLOPGATE_MLU_EMULATED
void count_kernel(benchmark::State& state, const DeviceCall& call, double planted) {
  using namespace mlu::emulator;
  Counts counts;
  while (state.KeepRunning()) {
    take_counts();
    launch_owed(call, 1 + std::ceil(planted));
    mlu::sync(call.queue);
    counts = take_counts();
  }

  const auto report = [&](std::string what, std::int64_t value) {
    for (char& letter : what) letter = static_cast<char>(std::tolower(letter));
    state.counters["count:" + what] = static_cast<double>(value);
  };
  report("calls", counts.calls);
  report("elements", counts.elements);
  report("multiplies", counts.multiplies);
  report("peak_nram_bytes", counts.peak_nram_bytes);
  report("exposed_bytes", counts.exposed_bytes);
  report("busiest_task_permille",
         ceil_div(1000 * counts.busiest_task_elements, std::max<std::int64_t>(1, counts.elements)));

  // The counters are the same for every kernel, so that a copy in a new direction has a baseline
  // to exceed. The rarer directions share one.
  std::int64_t other = 0;
  for (const auto& from : counts.copied) {
    for (const std::int64_t bytes : from) other += bytes;
  }
  for (const auto& [from, to] : {std::pair{Space::gdram, Space::nram},
                                 {Space::nram, Space::gdram},
                                 {Space::nram, Space::nram}}) {
    report(std::string(name(from)) + "2" + std::string(name(to)) + "_bytes",
           counts.bytes(from, to));
    other -= counts.bytes(from, to);
  }
  report("other_bytes", other);
}
#endif

void MluTimer::time(benchmark::State& state) {
  Driver driver = [&](const DeviceCall& call) { loop_(state, call, job_.planted); };
  job_.launch.enqueue(0, nullptr, &driver);
}

}  // namespace flopgate::bench
