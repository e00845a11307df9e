#include "kernels/cuda/wmma/wmma_gemm.cuh"

namespace flopgate::cuda {

template <>
TiledKernel tiled_kernel<Type::f16f32>(Tiling tiling, const GemmProblem& problem) {
  return pick_wmma_kernel<__half>(tiling, problem);
}

}  // namespace flopgate::cuda
