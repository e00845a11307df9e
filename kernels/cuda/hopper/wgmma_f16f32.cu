#include "kernels/cuda/hopper/pipeline.cuh"

namespace flopgate::cuda::hopper {

template PipelineFunction pipeline_function<Type::f16f32, Engine::wgmma>(const Shape& shape);

}  // namespace flopgate::cuda::hopper
