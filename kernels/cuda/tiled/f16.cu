#include "kernels/cuda/tiled/thread_gemm.cuh"

namespace flopgate::cuda {

template <>
TiledKernel tiled_kernel<Type::f16>(Tiling tiling, const GemmProblem& problem) {
  return pick_thread_kernel<Half2Unit, kHalfTiles>(tiling, problem);
}

}  // namespace flopgate::cuda
