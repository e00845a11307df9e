#pragma once

#include <cstdint>

namespace flopgate::cuda::hopper {

/// The verdict of the pass that splits floats into halves: a byte from each of its blocks, non-zero
/// if the block saw data that halves cannot carry. It stays on the device, where the pipeline reads
/// it and takes the halves or the floats themselves.
struct Screen {
  static constexpr int kMostBlocks = 1024;
  /// Null where there is no such pass.
  std::uint8_t* flags = nullptr;
  /// A multiple of 16.
  int blocks = 0;

#ifdef __CUDACC__
  /// Called by whole warps.
  __device__ bool unfit() const {
    unsigned any = 0;
#pragma unroll
    for (int first = 0; first < kMostBlocks; first += 512) {
      const int index = first + static_cast<int>(threadIdx.x) % 32 * 16;
      if (index < blocks) {
        const uint4 bytes = *reinterpret_cast<const uint4*>(flags + index);
        any |= bytes.x | bytes.y | bytes.z | bytes.w;
      }
    }
    return __any_sync(~0U, any != 0) != 0;
  }
#endif
};

}  // namespace flopgate::cuda::hopper
