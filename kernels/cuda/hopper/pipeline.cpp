// Lays out the pipeline's shared memory and grid, and describes the operands to the copy engine.
#include "kernels/cuda/hopper/pipeline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "kernels/arithmetic.hpp"

namespace flopgate::cuda::hopper {
namespace {

CUtensorMap tensor_map(const void* data, int element, std::int64_t inner, std::int64_t outer,
                       std::int64_t ld, int box_rows) {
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
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    throw Error("cannot describe an operand to the copy engine: is it aligned as planned?");
  }
  return map;
}

PipelineParams arrange(const GemmProblem& problem, const Choice& choice, const Input& a,
                       const Input& b) {
  const Type type = problem.type;
  const Device device = current_device();
  const Shape& shape = choice.shape;
  PipelineParams p{};
  p.sharing = choice.sharing;
  p.sharers_a = (1 << (1 << choice.sharing.a)) - 1;
  for (int i = 0; i < 1 << choice.sharing.b; ++i) p.sharers_b |= 1 << (i << choice.sharing.a);
  p.mn_major_a = !a.k_major;
  p.mn_major_b = !b.k_major;
  p.cluster_k = choice.cluster_k;
  p.k = a.k;
  // The consumers expect a step that is cut short to come last. A splitter takes its scales from
  // the first step, which must not be zeros that pad k.
  p.zigzags = a.k % depth_of(type) == 0 && shape.engine != Engine::splitter;
  p.columns = live_columns(problem, shape);
  p.columns_each = Divisor(ceil_div(p.columns, choice.cluster_k));
  const int units_m = ceil_div(a.extent, shape.m << choice.sharing.b);
  const int units_n = ceil_div(b.extent, shape.n << choice.sharing.a);
  p.units = static_cast<int>(grid_size(std::int64_t{units_m} * units_n * choice.slices));
  p.units_in_slice = Divisor(units_m * units_n);
  // A high band writes long runs of C, and its rows of A must stay in L2.
  const std::int64_t panel = problem.k * shape.m * kRowBytes / depth_of(type);
  const auto band = static_cast<int>(std::clamp<std::int64_t>(device.l2_bytes / 8 / panel, 8, 128));
  p.order = {units_m, units_n, band >> choice.sharing.b};
  const bool passes = passes_through_l2(problem, device);
  p.a_passes = passes && problem.m >= problem.n;
  p.b_passes = passes && !p.a_passes;
  p.c_passes =
      std::cmp_greater(problem.m * problem.n, device.l2_bytes / size_of(output_scalar(type)));
  const int steps = ceil_div(a.k, depth_of(type));
  const int cuts = choice.cuts();
  p.steps = {steps, cuts};

  const Staging staging = stage(problem, choice, device);
  const int units_each = ceil_div(p.units, device.sms * choice.resident / choice.cluster());
  p.offset_a = staging.offset_a;
  p.stage_bytes = staging.stage_bytes;
  p.buffers = staging.buffers;
  // Stages beyond the steps of k would only stop the next kernel from moving in early.
  p.stages = static_cast<int>(
      std::min<std::int64_t>(staging.stages, std::int64_t{ceil_div(steps, cuts)} * units_each));
  // The room that they leave goes to buffers, until a whole tile of results fits.
  const int buffer_set = shape.warps() * kBufferBytes;
  if (p.buffers > 0) {
    const int wanted = ceil_div(shape.result_bytes(type) - p.stages * p.stage_bytes, buffer_set);
    const int spare = (staging.stages - p.stages) * p.stage_bytes / buffer_set;
    p.buffers = std::clamp(wanted, p.buffers, p.buffers + spare);
  }
  p.offset_scales = kHeaderBytes + p.stages * p.stage_bytes + p.buffers * buffer_set;
  p.rows_b = staging.rows_b;
  return p;
}

PipelineFunction find_function(Type type, const Shape& shape) {
  if (type == Type::f32 && shape.engine == Engine::dmma) {
    return pipeline_function<Type::f32, Engine::dmma>(shape);
  }
  if (shape.engine == Engine::splitter)
    return pipeline_function<Type::f32, Engine::splitter>(shape);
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
  int bytes =
      p.offset_scales - kHeaderBytes + (shape.engine == Engine::splitter ? kScalesBytes : 0);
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
      params_(arrange(problem, choice, a, b)),
      launcher_(find_function(type_, choice.shape), geometry(type_, choice, params_)) {
  PipelineParams& p = params_;
  const int slots = launcher_.resident_blocks();
  const int steps = p.steps.at(0).end;
  const double all_steps = static_cast<double>(p.units) * steps;
  const int usable = std::min(slots, current_device().sms * choice.resident) / choice.cluster();
  if (choice.relays) p.relay = Relay(p.units, usable, steps);
  if (p.relay.legs() > 1) p.units = p.relay.whole() + p.relay.runners();
  // A cluster that splits k reuses its stages for the partial sums, so it takes just one unit.
  p.clusters = choice.cluster_k > 1 ? p.units : std::min(p.units, usable);
  blocks_ = grid_size(std::int64_t{p.clusters} * choice.cluster());
  p.ahead =
      plan_lookahead(problem, choice, static_cast<int>(blocks_), slots, all_steps / p.clusters);
}

std::size_t Pipeline::parcel_bytes() const {
  const Shape& shape = choice_.shape;
  const std::size_t block = shape.result_bytes(type_) + shape.warps() * kRowBytes;
  return block * choice_.cluster() * params_.relay.relayed() * (params_.relay.legs() - 1);
}

Sources Pipeline::describe(const Pointers& pointers, const Input& a, const Input& b) const {
  // Each block loads its part of the rows of what it shares.
  const auto source = [&](const void* data, const Input& input, int extent, int sharing) {
    const int rows = input.k_major ? extent : depth_of(type_);
    return tensor_map(data, kRowBytes / depth_of(type_), input.inner(), input.outer(), input.ld,
                      rows >> sharing);
  };
  return {source(pointers.a, a, choice_.shape.m, choice_.sharing.a),
          source(pointers.b, b, params_.rows_b, choice_.sharing.b)};
}

void Pipeline::launch(const Pointers& inputs, const Halves& halves, const Output& output,
                      void* parcels, void* stream) const {
  PipelineParams p = params_;
  p.parcels = static_cast<std::byte*>(parcels);
  p.sources = describe(inputs, a_, b_);
  if (halves.data.a != nullptr) p.halves = describe(halves.data, as_halves(a_), as_halves(b_));
  p.scale_a = halves.scale_a;
  p.scale_b = halves.scale_b;
  p.screen = halves.screen;
  p.output = output;
  const auto element = static_cast<int>(size_of(output_scalar(type_)));
  p.tensor_stores = output.aligned && output.beta == 0 && choice_.slices == 1 && p.cluster_k == 1 &&
                    output.m % (16 / element) == 0;
  p.scales = output.alpha != 1;
  const Shape& shape = choice_.shape;
  p.concludes = p.tensor_stores && !p.scales &&
                (shape.stores_directly(type_) ||
                 (shape.m / shape.warps_m * element % kRowBytes == 0 &&
                  kHeaderBytes + shape.result_bytes(type_) <= p.offset_scales));
  if (p.tensor_stores) p.c = tensor_map(output.data, element, output.m, output.n, output.ld, 16);
  p.ahead.inputs[0].data = inputs.a;
  p.ahead.inputs[1].data = inputs.b;
  launcher_(blocks_, p, stream);
}

}  // namespace flopgate::cuda::hopper
