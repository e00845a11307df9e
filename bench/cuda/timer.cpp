#include "bench/cuda/timer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "bench/cuda/control/control.hpp"
#include "bench/verify/operands.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::bench {
namespace {

using cuda::check;

/// Below this share of its rated clock, a GPU counts as throttled.
constexpr double kThrottled = 0.75;

/// Launches in one sample. It depends on the problem alone, never on a measurement, so every
/// kernel and every process spreads the events' few microseconds over the same number.
int batch_for(const Work& work) {
  const double rough_seconds = work.flops / 300e12 + work.bytes / 2e12;
  return static_cast<int>(std::clamp(2.1e-3 / (rough_seconds + 1e-9), 1.0, 64.0));
}

/// Decided by the problem alone, so that a baseline and a check use the same control.
bool bound_by_memory(const Work& work) { return work.bytes > 32e6 && work.flops < 8 * work.bytes; }

std::size_t captured_nodes(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  std::size_t count = 0;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), "capturing a launch");
  if (status != cudaStreamCaptureStatusActive) {
    throw WrongResult("a launch may only enqueue work: allocate and synchronise in the plan step");
  }
  check(cudaGraphGetNodes(graph, nullptr, &count), "capturing a launch");
  return count;
}

}  // namespace

// Covering L2 a few times is not enough: a kernel that marks one operand to be evicted first would
// find the others there.
int GpuTimer::cold_copies(const Work& work) const {
  const cuda::Device device = cuda::current_device();
  const double room =
      std::max(3.0 * device.l2_bytes, static_cast<double>(device_space().total) / 16);
  return static_cast<int>(std::min<double>(batch_for(work), 1 + room / std::max(work.bytes, 1.0)));
}

void GpuTimer::start_up() {
  if (flush_ != nullptr) return;
  const cuda::Device device = cuda::current_device();
  int ordinal = 0;
  int kilohertz = 0;
  check(cudaGetDevice(&ordinal), "finding the current device");
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, ordinal), "reading the clock");
  rated_gigahertz_ = kilohertz * 1e-6;
  sms_ = device.sms;
  for (cudaEvent_t& event : events_) check(cudaEventCreate(&event), "creating an event");
  check(cudaMallocHost(reinterpret_cast<void**>(&gigahertz_), 2 * sizeof(float)), "pinning memory");
  flush_bytes_ = std::size_t{2} * device.l2_bytes;
  flush_ = flush_area_.grow(static_cast<double>(flush_bytes_));
  memory_.set(flush_, std::byte{1}, static_cast<std::int64_t>(flush_bytes_));
}

GpuTimer::Graph GpuTimer::capture(const Job& job, int launches, bool timed) {
  start_up();
  cudaStream_t stream = memory_.stream();
  void* workspace = memory_.workspace(job.launch.workspace_bytes);
  const auto mark = [&](int event) {
    check(cudaEventRecordWithFlags(events_.at(event), stream, cudaEventRecordExternal),
          "capturing an event");
  };
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a capture");
  try {
    if (timed) control::measure_clock(gigahertz_, stream);
    mark(0);
    for (int i = 0; i < (timed && bound_by_memory(job.work) ? 8 : 1); ++i) {
      control::read_memory(flush_, flush_bytes_, sms_, stream);
    }
    mark(1);
    if (job.cache == Cache::warm) {
      job.launch.enqueue(0, workspace, stream);
      mark(2);
    }
    const std::size_t before = captured_nodes(stream);
    for (int i = 0; i < launches; ++i) job.launch.enqueue(i % job.copies, workspace, stream);
    if (captured_nodes(stream) == before && job.work.flops > 0) {
      throw WrongResult("it enqueued nothing on the stream that it was given: use args.stream");
    }
    mark(3);
    if (timed) control::measure_clock(gigahertz_ + 1, stream);
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    cudaGetLastError();
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph), "capturing the launches");
  cudaGraphExec_t executable = nullptr;
  const cudaError_t status = cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  check(status, "building a graph");
  Graph result(executable, cudaGraphExecDestroy);
  check(cudaGraphUpload(executable, stream), "uploading a graph");
  // Anything that went to another stream during the capture must not land later.
  check(cudaDeviceSynchronize(), "running the kernel");
  return result;
}

GpuTimer::Sample GpuTimer::replay(const Graph& graph) {
  check(cudaGraphLaunch(graph.get(), memory_.stream()), "launching a graph");
  check(cudaStreamSynchronize(memory_.stream()), "running the kernel");
  const auto seconds = [&](int from, int to) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events_.at(from), events_.at(to)), "reading events");
    return milliseconds * 1e-3;
  };
  return {seconds(job_.cache == Cache::warm ? 2 : 1, 3),
          bound_by_memory(job_.work) ? seconds(0, 1) : 1e-3 / gigahertz_[0], gigahertz_[1]};
}

GpuTimer::Sample GpuTimer::replay_unthrottled(const Graph& graph, bool& throttled) {
  Sample sample = replay(graph);
  // Once pausing has not helped, the clock is being held down, and more pauses only waste time.
  for (int pause = 20; !throttled && sample.gigahertz < kThrottled * rated_gigahertz_; pause *= 2) {
    if (pause > 80) {
      throttled = true;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(pause));
      sample = replay(graph);
    }
  }
  return sample;
}

double GpuTimer::estimate(const Job& job) { return estimate(job, 6); }

double GpuTimer::estimate(const Job& job, int shortened) {
  job_ = job;
  // Loading a kernel for the first time cannot be captured.
  job.launch.enqueue(0, memory_.workspace(job.launch.workspace_bytes), memory_.stream());
  const int launches = std::max(1, batch_for(job.work) / shortened);
  const Graph graph = capture(job, launches, false);
  const double first = replay(graph).seconds;
  return (first > 1e-3 ? first : std::min(first, replay(graph).seconds)) / launches;
}

void GpuTimer::load(const Job& job) {
  job_ = job;
  batch_ = batch_for(job.work);
  while (job.iterations % batch_ != 0) --batch_;
  const int launches = static_cast<int>(batch_ * (1 + job.planted));
  graph_ = capture(job, launches);
  if (job.planted > 0) longer_graph_ = capture(job, launches + 1);
  replay(graph_);
}

void GpuTimer::time(benchmark::State& state) {
  const double fraction = std::fmod(batch_ * (1 + job_.planted), 1.0);
  double owed = 0.5;
  bool throttled = false;
  double gigahertz = 0;
  double control_seconds = 0;
  double samples = 0;
  double slow_samples = 0;
  while (state.KeepRunningBatch(batch_)) {
    owed += fraction;
    const bool longer = owed >= 1;
    if (longer) owed -= 1;
    const Sample sample = replay_unthrottled(longer ? longer_graph_ : graph_, throttled);
    state.SetIterationTime(sample.seconds);
    control_seconds += sample.control_seconds;
    gigahertz += sample.gigahertz;
    samples += 1;
    if (sample.gigahertz < kThrottled * rated_gigahertz_) slow_samples += 1;
  }
  state.counters["control_seconds"] = control_seconds / samples;
  state.counters["clock_mhz"] = 1e3 * gigahertz / samples;
  if (slow_samples > 0) state.counters["throttled"] = slow_samples / samples;
}

}  // namespace flopgate::bench
