#pragma once

#include "bench/catalog.hpp"
#include "bench/cuda/timer.hpp"
#include "bench/peers/cublas.hpp"
#include "bench/trial.hpp"

namespace flopgate::bench {

/// Holds nothing on the device until a case runs.
struct Gpu {
  DeviceMemory memory;
  GpuTimer timer{memory};
  Testbed testbed{memory, timer, Cache::cold};
};

void add_reduce_cases(Catalog& catalog, Gpu& gpu, const std::vector<ReduceContender>& peers);
void add_gpu_limits(Catalog& catalog, Gpu& gpu, int capability);

}  // namespace flopgate::bench
