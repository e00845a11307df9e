#include "kernels/cuda/hopper/pipeline.cuh"

namespace flopgate::cuda::hopper {

template PipelineFunction pipeline_function<Type::f32, Engine::splitter>(const Shape& shape);

}  // namespace flopgate::cuda::hopper
