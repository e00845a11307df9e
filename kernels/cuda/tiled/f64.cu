#include "kernels/cuda/tiled/thread_gemm.cuh"

namespace flopgate::cuda {

template <>
TiledKernel tiled_kernel<Type::f64>(Tiling tiling, const GemmProblem& problem) {
  return pick_thread_kernel<FmaUnit<double>, kDoubleTiles>(tiling, problem);
}

}  // namespace flopgate::cuda
