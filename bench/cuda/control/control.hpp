#pragma once
// The GPU's two frozen controls. They share no code or compiler flags with any kernel. Changing
// either invalidates every stored GPU baseline.

#include <cuda_runtime_api.h>

#include <cstddef>

namespace flopgate::bench::control {

/// Reads the buffer once. Its time follows the memory's speed, and it empties L2 of all else.
void read_memory(const void* buffer, std::size_t bytes, int sms, cudaStream_t stream);

/// Writes the SM clock's rate, in cycles a nanosecond, as seen over a few microseconds.
void measure_clock(float* gigahertz, cudaStream_t stream);

}  // namespace flopgate::bench::control
