#pragma once
// Device time, free of launch overhead. One sample is one replay of a graph:
//
//   measure the clock | read twice the L2 | event | a batch of launches | event | measure the clock
//
// With a cold cache each launch has its own copy of the operands, as far as memory allows, so that
// none finds its inputs in L2. With a warm one, an untimed launch follows the read.

#include <array>
#include <memory>
#include <type_traits>

#include "bench/cuda/device_memory.hpp"
#include "bench/timer.hpp"

namespace flopgate::bench {

class GpuTimer final : public Timer {
 public:
  explicit GpuTimer(DeviceMemory& memory) : memory_(memory) {}

  int cold_copies(const Work& work) const override;
  double estimate(const Job& job) override;
  /// From a batch that is this many times shorter than a sample's.
  double estimate(const Job& job, int shortened);
  void load(const Job& job) override;
  void time(benchmark::State& state) override;

 private:
  using Graph =
      std::unique_ptr<std::remove_pointer_t<cudaGraphExec_t>, decltype(&cudaGraphExecDestroy)>;

  struct Sample {
    double seconds = 0;
    /// The time of the read for a case bound by memory, and of a million cycles for any other.
    double control_seconds = 0;
    /// The clock just after the batch.
    double gigahertz = 0;
  };

  void start_up();
  Graph capture(const Job& job, int launches, bool timed = true);
  Sample replay(const Graph& graph);
  /// Pauses and tries again while the GPU is throttled; says whether it still was.
  Sample replay_unthrottled(const Graph& graph, bool& throttled);

  DeviceMemory& memory_;
  DeviceArea flush_area_;
  std::byte* flush_ = nullptr;
  std::size_t flush_bytes_ = 0;
  int sms_ = 0;
  double rated_gigahertz_ = 0;
  float* gigahertz_ = nullptr;
  std::array<cudaEvent_t, 4> events_{};

  Job job_;
  int batch_ = 1;
  Graph graph_{nullptr, cudaGraphExecDestroy};
  /// The same with one more launch, to plant a fraction of one.
  Graph longer_graph_{nullptr, cudaGraphExecDestroy};
};

}  // namespace flopgate::bench
