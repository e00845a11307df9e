// Predicts a choice's time from what it asks of each part of the GPU: the tensor cores, each SM's
// link to L2, L2 itself and memory. No shape is special.
#include "kernels/cuda/hopper/model.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/pipeline.hpp"

namespace flopgate::cuda::hopper {
namespace {

/// Close to the largest of the times, and more where others come near it.
double slowest(std::initializer_list<double> times, double sharpness) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, sharpness);
  return std::pow(sum, 1 / sharpness);
}

/// A cluster cannot span two of the GPU's groups of SMs, so large ones leave SMs over.
int usable_sms(const Device& device, int cluster) {
  if (cluster <= 2) return device.sms;
  const int percent = cluster == 3 ? 89 : cluster == 6 ? 78 : 91;
  return std::max(1, device.sms * percent / 100);
}

}  // namespace

const CostTable kCosts{{
#include "kernels/cuda/hopper/costs.inc"
}};

// In the order of `Type`, where bf16f32 runs as f16f32 does, and then f32's other two routes.
std::size_t cost_row(Type type, const Choice& choice) {
  if (type == Type::f32 && !choice.splits_first(type)) return choice.prepares ? 6 : 5;
  return static_cast<std::size_t>(type == Type::bf16f32 ? Type::f16f32 : type);
}

double predict(const GemmProblem& problem, const Choice& choice, const Device& device,
               const CostTable& costs) {
  const auto real = [](auto value) { return static_cast<double>(value); };
  const Shape& shape = choice.shape;
  const Type type = problem.type;
  const Costs& c = costs.at(cost_row(type, choice));
  const bool splits = choice.splits_first(type);
  const double input_bytes = real(size_of(input_scalar(type)));
  const double output_bytes = real(size_of(output_scalar(type)));
  const int cuts = choice.cluster_k * choice.slices;
  const double steps = real(ceil_div(ceil_div(problem.k, depth_of(type)), cuts));
  const double blocks = real(block_count(problem, choice)) * cuts;
  const Staging staging = stage(problem, choice, device);
  const double turns = std::ceil(blocks / usable_sms(device, choice.cluster()));
  const double together = std::min<double>(choice.resident, turns);

  double received = 0;
  double requested = 0;
  double turned = 0;
  double prepared = 0;
  const auto add_input = [&](const Input& input, int extent, bool shared) {
    const bool copied = splits || needs_repack(input, type, choice.prepares);
    const bool k_major = splits || staged_k_major(input, type, choice.prepares);
    const double rows = real(tile_bytes(extent, k_major, type)) / kRowBytes / 256;
    const bool straddles = !copied && std::fmod(real(input.ld) * input_bytes, kRowBytes) != 0;
    received += rows;
    requested += rows * (straddles ? c.straddle : 1) / (shared ? 2 : 1);
    // Every consumer warp takes part in splitting, whether or not it has rows.
    if (choice.prepares && type == Type::f32) turned += shape.n / 256.0;
    if (choice.prepares && type == Type::i8 && !k_major) turned += extent / 256.0;
    if (copied) prepared += real(input.extent) * real(input.k) * input_bytes / 1e6;
  };
  add_input(input_a(problem), shape.m, choice.sharing.a);
  add_input(input_b(problem), shape.n, choice.sharing.b);

  const double operand_rows = real(
      shape.m * shape.warps_n / (shape.engine == Engine::wgmma ? 4 : 1) + shape.n * shape.warps_m);
  const double products =
      c.product * shape.m * shape.n / 16384 * (shape.warps() * together <= 4 ? c.lone : 1);
  const double step =
      slowest({products, c.operands * operand_rows / 256 + c.turning * turned, c.receive * received,
               c.request * requested, c.step / together, c.latency / (staging.stages * together)},
              c.step_sharpness) *
      (choice.sharing.blocks() > 1 ? c.lockstep : 1) *
      (choice.sharing.blocks() > 2 ? c.fourfold : 1) * (choice.resident > 1 ? c.cramped : 1);

  const double tile_results = shape.m * shape.n * output_bytes / 65536;
  const bool plain =
      choice.slices > 1 || std::fmod(shape.m * output_bytes, kRowBytes * shape.warps_m) != 0;
  double epilogue = c.tile + c.results * tile_results * (plain ? c.plain : 1);
  if (choice.cluster_k > 1) {
    epilogue =
        c.cluster + c.cluster_sums * tile_results + c.cluster_size * std::log2(choice.cluster_k);
  }
  const double exposed = together > 1 ? c.twice : choice.deep_buffers ? c.deep : 1;
  const double uneven = together > 1 && turns > 2 ? c.imbalance * std::fmod(turns, 2) : 0;
  const double waves = choice.cluster_k > 1 ? std::ceil(turns / together) : 1;
  const double on_sm = (turns + uneven) * steps * step + epilogue * (1 + (turns - 1) * exposed) +
                       (waves - 1) * c.wave;

  const double results = real(problem.m) * real(problem.n) * output_bytes / 1e6;
  const double inputs = real(problem.m + problem.n) * real(problem.k) * input_bytes / 1e6;
  // The share of blocks that find room beside those of a launch like this one.
  const bool halved =
      choice.resident > 1 || (shape.fits_twice(type) && 2 * turns * steps <= staging.stages);
  const double early =
      std::clamp((halved ? 2 : 1) * usable_sms(device, choice.cluster()) / blocks - 1, 0.0, 1.0);
  const double seen = prepared > 0 || choice.slices > 1
                          ? 0
                          : std::sqrt(early) * std::min(inputs, lookahead_bytes(device) / 1e6);
  const double reading = c.read * (inputs - seen + c.unread * seen);
  const double in_l2 = c.l2 * blocks * steps * requested * 256 * kRowBytes / 1e6;
  double time = c.launch + slowest({on_sm, in_l2, reading + c.write * results}, c.sharpness);
  time += (early < 1 ? c.late * (1 - early / 2) : 0) + c.ramp * received * together;
  time += c.sharing * std::log2(choice.sharing.blocks());
  if (choice.slices > 1) time += c.slices + c.slice_bytes * results * choice.slices;
  if (prepared > 0) time += c.prepare + c.prepare_bytes * prepared;
  return time;
}

}  // namespace flopgate::cuda::hopper
