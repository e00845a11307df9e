#pragma once
// The CUDA rows of the kernel tables. Plans are made for the current device.

#include "flopgate/gemm.hpp"
#include "flopgate/reduce.hpp"

namespace flopgate::cuda {

enum class Tiling { small, medium, large, tall, wide, huge };

/// CUDA GEMMs write a column-major C.
inline bool covers(const GemmProblem& problem) { return problem.layout.c == Order::n; }

GemmKernel tiled(Tiling tiling);
/// The best of our kernels for each problem.
GemmKernel automatic();
GemmKernel warp_multiply();
ReduceKernel reduction();

}  // namespace flopgate::cuda
