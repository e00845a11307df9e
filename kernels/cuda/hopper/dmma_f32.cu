#include "kernels/cuda/hopper/dmma.cuh"

namespace flopgate::cuda::hopper {

template DmmaKernel dmma_kernel<float>(const GemmProblem& problem, const Choice& choice);

}  // namespace flopgate::cuda::hopper
