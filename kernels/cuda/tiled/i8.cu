#include "kernels/cuda/tiled/thread_gemm.cuh"

namespace flopgate::cuda {

template <>
TiledKernel tiled_kernel<Type::i8>(Tiling tiling, const GemmProblem& problem) {
  return pick_thread_kernel<Dp4aUnit, kInt8Tiles>(tiling, problem);
}

}  // namespace flopgate::cuda
