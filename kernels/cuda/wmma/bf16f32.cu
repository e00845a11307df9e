#include "kernels/cuda/wmma/wmma_gemm.cuh"

namespace flopgate::cuda {

template <>
TiledKernel tiled_kernel<Type::bf16f32>(Tiling tiling, const GemmProblem& problem) {
  return pick_wmma_kernel<__nv_bfloat16>(tiling, problem);
}

}  // namespace flopgate::cuda
