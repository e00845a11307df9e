#include "kernels/cuda/hopper/pipeline.cuh"

namespace flopgate::cuda::hopper {

template PipelineFunction pipeline_function<Type::i8>(int consumers, int width);

}  // namespace flopgate::cuda::hopper
