// Lays out the pipeline's shared memory and grid, and describes the operands to the copy engine.
#include "kernels/cuda/hopper/pipeline.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "kernels/arithmetic.hpp"

namespace flopgate::cuda::hopper {
namespace {

int knob(const char* name, int usual) {  // KNOB
  const char* text = std::getenv(name);  // KNOB
  return text ? std::atoi(text) : usual;  // KNOB
}  // KNOB

/// f32 arrives as halves.
int element_bytes(Type type) { return type == Type::i8 ? 1 : 2; }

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
                              CU_TENSOR_MAP_DATA_TYPE_UINT32};
  const std::array sizes{static_cast<cuuint64_t>(inner), static_cast<cuuint64_t>(outer)};
  const auto stride = static_cast<cuuint64_t>(ld * element);
  const std::array box{static_cast<cuuint32_t>(kRowBytes / element),
                       static_cast<cuuint32_t>(box_rows)};
  const std::array<cuuint32_t, 2> steps{1, 1};
  CUtensorMap map;
  if (encode(&map, kTypes.at(element / 2), 2, const_cast<void*>(data), sizes.data(), &stride,
             box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             static_cast<CUtensorMapL2promotion>(knob("K_PROMO", CU_TENSOR_MAP_L2_PROMOTION_L2_256B)),
             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    throw Error("cannot describe an operand to the copy engine: is it aligned as planned?");
  }
  return map;
}

/// Each block of a pair loads half of the rows of what they share.
CUtensorMap input_map(const void* data, const Input& input, Type type, int tile, bool shared) {
  const int rows = input.k_major ? tile : 64;
  return tensor_map(data, element_bytes(type), input.inner(), input.outer(), input.ld,
                    shared ? rows / 2 : rows);
}

PipelineParams arrange(Type type, const Choice& choice, const Input& a, const Input& b) {
  const Device device = current_device();
  PipelineParams p{};
  p.a_mn_major = !a.k_major;
  p.b_mn_major = !b.k_major;
  p.pairing = choice.pairing;
  p.cluster = choice.cluster();
  p.cluster_k = choice.cluster_k;
  p.slices = choice.slices;
  const int unit_m = choice.tile_m * (choice.pairing == Pairing::share_b ? 2 : 1);
  const int unit_n = choice.tile_n * (choice.pairing == Pairing::share_a ? 2 : 1);
  p.units_m = ceil_div(a.extent, unit_m);
  p.units_n = ceil_div(b.extent, unit_n);
  p.units = static_cast<int>(grid_size(std::int64_t{p.units_m} * p.units_n * p.slices));
  p.band = std::max(1, knob("K_BAND", 2048) / unit_m);
  p.steps = ceil_div(a.k, kRowBytes / element_bytes(type));

  // The hardware keeps 1 KiB for each block. Stages beyond the steps of k would only stop the next
  // kernel from moving in early.
  const int room = device.shared_bytes_per_sm / choice.resident - 1024 - kBarrierBytes;
  const int buffer_set = choice.tile_n / 16 * kBufferBytes;
  const int fewest_buffers = choice.cluster_k > 1 ? 0 : choice.resident == 1 ? 2 : 1;
  const int units_each = ceil_div(p.units, device.sms * choice.resident / p.cluster);
  const std::int64_t needed = std::int64_t{ceil_div(p.steps, p.cluster_k * p.slices)} * units_each;
  p.stage_bytes = (choice.tile_n + round_up(choice.tile_m, a.k_major ? 32 : 64)) * kRowBytes;
  p.stages = static_cast<int>(std::min<std::int64_t>(
      {(room - fewest_buffers * buffer_set) / p.stage_bytes, needed, knob("K_STAGES", 16)}));
  const int spare = (room - p.stages * p.stage_bytes) / buffer_set;
  p.buffers = fewest_buffers == 0 ? 0 : spare >= 4 && choice.tile_m > 64 ? 4 : std::min(spare, 2);
  return p;
}

Launcher<PipelineParams> make_launcher(Type type, const Choice& choice, const PipelineParams& p) {
  const int consumers = choice.tile_n / 64;
  const auto function = [&] {
    switch (type) {
      case Type::f32:
        return pipeline_function<Type::f32>;
      case Type::f16:
        return pipeline_function<Type::f16>;
      case Type::i8:
        return pipeline_function<Type::i8>;
      case Type::bf16f32:
        return pipeline_function<Type::bf16f32>;
      default:
        return pipeline_function<Type::f16f32>;
    }
  }();
  int bytes = p.stages * p.stage_bytes + p.buffers * choice.tile_n / 16 * kBufferBytes;
  if (choice.cluster_k > 1) {
    const auto element = static_cast<int>(size_of(output_scalar(type)));
    bytes = std::max(bytes, choice.tile_n * (choice.tile_m + kPartialPadding) * element);
  }
  return {function(consumers, choice.tile_m),
          {pipeline_threads(type, consumers, choice.tile_m), kBarrierBytes + bytes, p.cluster}};
}

}  // namespace

Pipeline::Pipeline(Type type, const Choice& choice, const Input& a, const Input& b)
    : type_(type),
      choice_(choice),
      a_(a),
      b_(b),
      params_(arrange(type, choice, a, b)),
      launcher_(make_launcher(type, choice, params_)) {
  // A cluster that splits k reuses its stages for the partial sums, so it takes just one unit.
  int clusters = params_.units;
  if (choice.cluster_k == 1) {
    const int slots = std::min(launcher_.resident_blocks(), current_device().sms * choice.resident);
    clusters = std::min(clusters, slots / params_.cluster);
  }
  blocks_ = grid_size(std::int64_t{clusters} * params_.cluster);
}

void Pipeline::launch(const void* a, const void* b, const Output& output, void* stream,
                      const float* scale_a, const float* scale_b, Screen screen) const {
  PipelineParams p = params_;
  p.a = input_map(a, a_, type_, choice_.tile_m, choice_.pairing == Pairing::share_a);
  p.b = input_map(b, b_, type_, choice_.tile_n, choice_.pairing == Pairing::share_b);
  p.output = output;
  const auto element = static_cast<int>(size_of(output_scalar(type_)));
  p.tensor_stores = output.aligned && output.beta == 0 && p.slices == 1 && p.cluster_k == 1 &&
                    output.m % (16 / element) == 0 && knob("K_TMA", 1);
  if (p.tensor_stores) p.c = tensor_map(output.data, element, output.m, output.n, output.ld, 16);
  p.scale_a = scale_a;
  p.scale_b = scale_b;
  p.screen = screen;
  launcher_(blocks_, p, stream);
}

}  // namespace flopgate::cuda::hopper
