#include "bench/cuda/control/control.hpp"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::bench::control {
namespace {

constexpr int kThreads = 512;
constexpr int kInFlight = 4;

__device__ unsigned sink;

__global__ void __launch_bounds__(kThreads) read_all(const uint4* data, std::size_t count) {
  const std::size_t step = std::size_t{gridDim.x} * kThreads * kInFlight;
  unsigned mixed = 0;
  for (std::size_t first = std::size_t{blockIdx.x} * kThreads * kInFlight + threadIdx.x;
       first < count; first += step) {
    uint4 values[kInFlight] = {};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * kThreads < count) values[i] = data[first + i * kThreads];
    }
#pragma unroll
    for (const uint4& value : values) mixed ^= value.x ^ value.y ^ value.z ^ value.w;
  }
  if (mixed == 0x5EED5EED) sink = mixed;
}

/// The global timer ticks coarsely, so both ends wait for a tick.
__global__ void count_cycles(float* gigahertz) {
  const auto after = [](long long time) {
    long long now = 0;
    do {
      now = static_cast<long long>(cuda::ptx::nanoseconds());
    } while (now <= time);
    return now;
  };
  const long long start = after(after(0));
  const long long first = clock64();
  const long long end = after(start + 32000);
  *gigahertz = static_cast<float>(clock64() - first) / static_cast<float>(end - start);
}

}  // namespace

void read_memory(const void* buffer, std::size_t bytes, int sms, cudaStream_t stream) {
  read_all<<<4 * sms, kThreads, 0, stream>>>(static_cast<const uint4*>(buffer), bytes / 16);
}

void measure_clock(float* gigahertz, cudaStream_t stream) {
  count_cycles<<<1, 1, 0, stream>>>(gigahertz);
}

}  // namespace flopgate::bench::control
