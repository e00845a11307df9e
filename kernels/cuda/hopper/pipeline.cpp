// Lays out the pipeline's shared memory and grid, and describes the operands to the copy engine.
#include "kernels/cuda/hopper/pipeline.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/arithmetic.hpp"

namespace flopgate::cuda::hopper {
namespace {

CUtensorMap tensor_map(const void* data, int element, std::int64_t inner, std::int64_t outer,
                       std::int64_t ld, int box_rows, bool streams = false) {
  // Taken from the runtime, so that nothing links to the driver.
  static const auto encode = [] {
    void* function = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                           cudaEnableDefault),
          "finding cuTensorMapEncodeTiled");
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }();
  constexpr std::array kTypes{CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16,
                              CU_TENSOR_MAP_DATA_TYPE_UINT32, CU_TENSOR_MAP_DATA_TYPE_UINT64};
  const std::array sizes{static_cast<cuuint64_t>(inner), static_cast<cuuint64_t>(outer)};
  const auto stride = static_cast<cuuint64_t>(ld * element);
  const std::array box{static_cast<cuuint32_t>(kRowBytes / element),
                       static_cast<cuuint32_t>(box_rows)};
  const std::array<cuuint32_t, 2> steps{1, 1};
  CUtensorMap map;
  if (encode(&map, kTypes.at(std::countr_zero(static_cast<unsigned>(element))), 2,
             const_cast<void*>(data), sizes.data(), &stride, box.data(), steps.data(),
             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             streams ? CU_TENSOR_MAP_L2_PROMOTION_L2_256B : CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    throw Error("cannot describe an operand to the copy engine: is it aligned as planned?");
  }
  return map;
}

Lookahead plan_lookahead(const GemmProblem& problem, const Choice& choice, const Device& device) {
  const Type type = problem.type;
  Lookahead ahead{{input_a(problem), input_b(problem)}};
  std::int64_t lines = 0;
  for (Input& input : ahead.inputs) {
    if (choice.splits_first(type) || needs_repack(input, type, choice.prepares)) input = {};
    lines +=
        std::int64_t{round_up(input.extent, depth_of(type))} * ceil_div(input.k, depth_of(type));
  }
  ahead.lines =
      static_cast<int>(std::min<std::int64_t>(lines, lookahead_bytes(device) / kRowBytes));
  return ahead;
}

PipelineParams arrange(const GemmProblem& problem, const Choice& choice, const Input& a,
                       const Input& b) {
  const Type type = problem.type;
  const Device device = current_device();
  const Shape& shape = choice.shape;
  PipelineParams p{};
  p.sharing = choice.sharing;
  p.mn_major_a = !a.k_major;
  p.mn_major_b = !b.k_major;
  p.prepares = choice.prepares;
  p.cluster_k = choice.cluster_k;
  p.k = a.k;
  p.columns_each = Divisor(ceil_div(shape.n, choice.cluster_k));
  const int units_m = ceil_div(a.extent, shape.m * (choice.sharing.b ? 2 : 1));
  const int units_n = ceil_div(b.extent, shape.n * (choice.sharing.a ? 2 : 1));
  p.units = static_cast<int>(grid_size(std::int64_t{units_m} * units_n * choice.slices));
  p.units_in_slice = Divisor(units_m * units_n);
  p.order = {units_m, units_n, choice.sharing.b ? 4 : 8};
  const int steps = ceil_div(a.k, depth_of(type));
  const int cuts = choice.cluster_k * choice.slices;
  p.steps = {steps, cuts};
  p.ahead = plan_lookahead(problem, choice, device);

  const Staging staging = stage(problem, choice, device);
  const int units_each = ceil_div(p.units, device.sms * choice.resident / choice.cluster());
  p.offset_a = staging.offset_a;
  p.stage_bytes = staging.stage_bytes;
  p.buffers = staging.buffers;
  // Stages beyond the steps of k would only stop the next kernel from moving in early.
  p.stages = static_cast<int>(
      std::min<std::int64_t>(staging.stages, std::int64_t{ceil_div(steps, cuts)} * units_each));
  return p;
}

PipelineFunction find_function(Type type, const Shape& shape) {
  if (type == Type::f32 && shape.engine == Engine::dmma) {
    return pipeline_function<Type::f32, Engine::dmma>(shape);
  }
  constexpr std::array kByType{pipeline_function<Type::f32, Engine::wgmma>,
                               pipeline_function<Type::f64, Engine::dmma>,
                               pipeline_function<Type::f16, Engine::wgmma>,
                               pipeline_function<Type::i8, Engine::wgmma>,
                               pipeline_function<Type::f16f32, Engine::wgmma>,
                               pipeline_function<Type::bf16f32, Engine::wgmma>};
  return kByType.at(static_cast<std::size_t>(type))(shape);
}

Geometry geometry(Type type, const Choice& choice, const PipelineParams& p) {
  const Shape& shape = choice.shape;
  int bytes = p.stages * p.stage_bytes + p.buffers * shape.warps() * kBufferBytes;
  if (choice.cluster_k > 1) {
    const auto element = static_cast<int>(size_of(output_scalar(type)));
    bytes = std::max(bytes,
                     round_up(shape.n, choice.cluster_k) * (shape.m * element + kPartialPadding));
  }
  return {shape.threads(type), kHeaderBytes + bytes, choice.cluster()};
}

}  // namespace

Pipeline::Pipeline(const GemmProblem& problem, const Choice& choice, const Input& a, const Input& b)
    : type_(problem.type),
      choice_(choice),
      a_(a),
      b_(b),
      streams_((problem.m + problem.n) * problem.k * std::int64_t{kRowBytes / depth_of(type_)} >
               current_device().l2_bytes / 2),
      params_(arrange(problem, choice, a, b)),
      launcher_(find_function(type_, choice.shape), geometry(type_, choice, params_)) {
  // A cluster that splits k reuses its stages for the partial sums, so it takes just one unit.
  params_.clusters = params_.units;
  if (choice.cluster_k == 1) {
    const int slots = std::min(launcher_.resident_blocks(), current_device().sms * choice.resident);
    params_.clusters = std::min(params_.units, slots / choice.cluster());
  }
}

Sources Pipeline::describe(const Pointers& pointers, const Input& a, const Input& b) const {
  // Each block of a pair loads half of the rows of what they share.
  const auto source = [&](const void* data, const Input& input, int extent, bool shared) {
    const int rows = input.k_major ? extent : depth_of(type_);
    return tensor_map(data, kRowBytes / depth_of(type_), input.inner(), input.outer(), input.ld,
                      shared ? rows / 2 : rows, streams_);
  };
  return {source(pointers.a, a, choice_.shape.m, choice_.sharing.a),
          source(pointers.b, b, choice_.shape.n, choice_.sharing.b)};
}

void Pipeline::launch(const Pointers& inputs, const Halves& halves, const Output& output,
                      void* stream) const {
  PipelineParams p = params_;
  p.sources = describe(inputs, a_, b_);
  if (halves.data.a != nullptr) p.halves = describe(halves.data, as_halves(a_), as_halves(b_));
  p.scale_a = halves.scale_a;
  p.scale_b = halves.scale_b;
  p.screen = halves.screen;
  p.output = output;
  const auto element = static_cast<int>(size_of(output_scalar(type_)));
  p.tensor_stores = output.aligned && output.beta == 0 && choice_.slices == 1 && p.cluster_k == 1 &&
                    output.m % (16 / element) == 0;
  if (p.tensor_stores) p.c = tensor_map(output.data, element, output.m, output.n, output.ld, 16);
  p.ahead.inputs[0].data = inputs.a;
  p.ahead.inputs[1].data = inputs.b;
  launcher_(grid_size(std::int64_t{p.clusters} * choice_.cluster()), p, stream);
}

}  // namespace flopgate::cuda::hopper
