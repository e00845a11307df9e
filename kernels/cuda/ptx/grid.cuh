#pragma once
// Ordering between kernels, and clocks.

#include <cstdint>

namespace flopgate::cuda::ptx {

/// Waits until the stream's previous kernel has finished and its writes are visible, then lets the
/// next kernel start its own prologue. Letting it in no earlier keeps kernels from piling up.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// A hint, which may come before await_previous_kernel(): L2 is where all writes meet.
__device__ inline void prefetch_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Volatile, so that addresses made from it are not hoisted out of loops and kept in registers.
__device__ inline unsigned fresh_thread_index() {
  unsigned index = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index;
}

__device__ inline std::uint64_t nanoseconds() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

}  // namespace flopgate::cuda::ptx
