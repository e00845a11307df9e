#include "kernels/cuda/hopper/pipeline.cuh"

namespace flopgate::cuda::hopper {

template PipelineFunction pipeline_function<Type::f16>(int consumers, int width);

}  // namespace flopgate::cuda::hopper
