#include "kernels/cuda/hopper/pipeline.cuh"

namespace flopgate::cuda::hopper {

template PipelineFunction pipeline_function<Type::f64, Engine::dmma>(const Shape& shape);

}  // namespace flopgate::cuda::hopper
