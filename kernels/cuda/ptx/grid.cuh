#pragma once
// Ordering between kernels, and clocks.

#include <cstdint>

namespace flopgate::cuda::ptx {

/// Lets the stream's next kernel start its prologue, once every block has done so.
__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Waits until the stream's previous kernel has finished and its writes are visible. As a branch,
/// the condition would keep the compiler from preparing what follows during the wait.
__device__ inline void await_previous_kernel_if(bool waits) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %0, 0; @p griddepcontrol.wait; }" ::"r"(waits ? 1U : 0U)
      : "memory");
#endif
}

/// Waits, then admits the next kernel. Doing that no earlier keeps kernels from piling up.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  admit_next_kernel();
}

/// A hint, which may come before await_previous_kernel(): L2 is where all writes meet.
__device__ inline void prefetch_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

__device__ inline void store_release(std::uint64_t* address, std::uint64_t value) {
  asm volatile("st.release.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

__device__ inline std::uint64_t load_acquire(const std::uint64_t* address) {
  std::uint64_t value = 0;
  asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  return value;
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
