// Predicts a choice's time from what it asks of each part of the GPU: the tensor cores, each SM's
// link to L2, L2 itself and memory. Times are in microseconds. The constants are least-squares fits
// of log time to flopgate-sweep's output on an H100 with a cold cache, one set for each kind of
// arithmetic. No shape is special.
#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/pipeline.hpp"

namespace flopgate::cuda::hopper {
namespace {

struct Costs {
  double launch;
  /// One stage: per 128 x 128 of tile, per 256 rows read from shared memory, per 256 rows turned
  /// around in it, the factor for a lone warpgroup, and the least that a step can take.
  double product, operands, turning, lone, step;
  /// Per 256 rows that an SM receives, and that it asks for; a row off a line counts `straddle`.
  double receive, request, straddle, latency;
  /// Per megabyte.
  double l2, read, write;
  /// Per tile, per 64 KiB of it, the factor without tensor stores, and the factors for what two
  /// resident blocks or deep buffers leave exposed.
  double tile, results, plain, twice, deep;
  /// Per doubling of a cluster that shares inputs, and its factor on each step.
  double sharing, lockstep;
  /// Fixed, per 64 KiB of partial sums, per megabyte of slices, and per megabyte prepared.
  double cluster, cluster_sums, slices, slice_bytes, prepare, prepare_bytes;
  /// How sharply the slowest part dominates, within a step and overall.
  double step_sharpness, sharpness;
  /// The share of a turn lost where an odd tile falls to a block whose SM is already the busier,
  /// and the wait for each further wave of clusters that split k.
  double imbalance, wave;
};

// In the order of `Type`, with f32 under dmma in the place of bf16f32, which runs as f16f32 does.
// clang-format off
constexpr std::array<Costs, 6> kCosts{{
    {2.2, 0.471, 0.0768, 0.9, 1.29, 0.119, 0.0934, 0.0854, 1.8, 0.866, 0.0872, 0.168, 0.316, 0.455,
     1.4, 1.45, 0.608, 1.06, 0.271, 1.08, 0.989, 2.47, 1.6, 0.553, 2.5, 0.72, 5.17, 2.51, 1.16, 3.64},
    {2.07, 1.05, 0.0126, 0.15, 1.42, 0.0818, 0.161, 0.0192, 1.8, 0.0592, 0.0552, 0.25, 0.259, 0.173,
     0.81, 3.49, 0.565, 0.989, 0.106, 1.01, 0.617, 3.3, 1.41, 0.312, 2, 0.6, 1.75, 2.1, 0.585, 0.0366},
    {2.01, 0.208, 0.067, 0.15, 1.1, 0.0716, 0.159, 0.101, 1.4, 0.58, 0.0491, 0.25, 0.204, 0.119,
     1.3, 2.15, 0.831, 0.936, 0.068, 1.15, 0.623, 4.3, 2.12, 0.234, 2, 0.6, 8.62, 1.41, 1.1, 0.0712},
    {2.04, 0.194, 0.0217, 0.392, 0.819, 0.00593, 0.132, 0.0461, 1.26, 0.462, 0.0627, 0.295, 0.266, 0.198,
     1.29, 1.97, 0.749, 1.09, 0.0384, 1.09, 0.781, 2.64, 1.6, 0.192, 1.43, 0.484, 1.71, 1.67, 0.919, 0.05},
    {2.05, 0.222, 0.0484, 0.15, 1.09, 0.0622, 0.158, 0.107, 1.25, 0.56, 0.062, 0.287, 0.242, 0.0287,
     1.61, 2.1, 0.903, 1.14, 0.0473, 1.16, 0.607, 3.24, 1.77, 0.125, 2, 0.6, 5.86, 1.67, 1.17, 0.296},
    {1.82, 1.96, 0.28, 0.15, 1.4, 0.175, 0.351, 0.22, 1.16, 0.568, 0.00439, 0.00664, 0.0655, 0.193,
     0.3, 16.4, 0.466, 0.7, 0.036, 1.03, 0.625, 3.67, 1.85, 0.327, 2, 0.6, 7.51, 0.624, 0.703, 0.0366},
}};
// clang-format on

const Costs& costs_of(Type type, Engine engine) {
  if (type == Type::f32 && engine == Engine::dmma) return kCosts.back();
  return kCosts.at(static_cast<std::size_t>(type == Type::bf16f32 ? Type::f16f32 : type));
}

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

double predict(const GemmProblem& problem, const Choice& choice, const Device& device) {
  const auto real = [](auto value) { return static_cast<double>(value); };
  const Shape& shape = choice.shape;
  const Type type = problem.type;
  const Costs& c = costs_of(type, shape.engine);
  const bool splits = choice.splits_first(type);
  const double input_bytes = real(size_of(input_scalar(type)));
  const double output_bytes = real(size_of(output_scalar(type)));
  const int cuts = choice.cluster_k * choice.slices;
  const double steps = real(ceil_div(ceil_div(problem.k, depth_of(type)), cuts));
  const double blocks = real(round_up(ceil_div(problem.m, shape.m), choice.sharing.b ? 2 : 1)) *
                        real(round_up(ceil_div(problem.n, shape.n), choice.sharing.a ? 2 : 1)) *
                        cuts;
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
    if (choice.prepares && (type == Type::f32 || !k_major)) turned += extent / 256.0;
    if (copied) prepared += real(input.extent) * real(input.k) * input_bytes / 1e6;
  };
  add_input(input_a(problem), shape.m, choice.sharing.a);
  add_input(input_b(problem), shape.n, choice.sharing.b);

  const double operand_rows = real(
      shape.m * shape.warps_n / (shape.engine == Engine::wgmma ? 4 : 1) + shape.n * shape.warps_m);
  const double products =
      c.product * shape.m * shape.n / 16384 * (shape.warps() * together <= 4 ? c.lone : 1);
  const double step = slowest({products, c.operands * operand_rows / 256 + c.turning * turned,
                               c.receive * received, c.request * requested, c.step / together,
                               c.latency / (stage(problem, choice, device).stages * together)},
                              c.step_sharpness) *
                      (choice.sharing.blocks() > 1 ? c.lockstep : 1);

  const double tile_results = shape.m * shape.n * output_bytes / 65536;
  const bool plain =
      choice.slices > 1 || std::fmod(shape.m * output_bytes, kRowBytes * shape.warps_m) != 0;
  double epilogue = c.tile + c.results * tile_results * (plain ? c.plain : 1);
  if (choice.cluster_k > 1) epilogue = c.cluster + c.cluster_sums * tile_results;
  const double exposed = together > 1 ? c.twice : choice.deep_buffers ? c.deep : 1;
  const double uneven = together > 1 && turns > 2 ? c.imbalance * std::fmod(turns, 2) : 0;
  const double waves = choice.cluster_k > 1 ? std::ceil(turns / together) : 1;
  const double on_sm = (turns + uneven) * steps * step + epilogue * (1 + (turns - 1) * exposed) +
                       (waves - 1) * c.wave;

  const double results = real(problem.m) * real(problem.n) * output_bytes / 1e6;
  const double inputs = real(problem.m + problem.n) * real(problem.k) * input_bytes / 1e6;
  const double in_l2 = c.l2 * blocks * steps * requested * 256 * kRowBytes / 1e6;
  double time =
      c.launch + slowest({on_sm, in_l2, c.read * inputs + c.write * results}, c.sharpness);
  time += c.sharing * std::log2(choice.sharing.blocks());
  if (choice.slices > 1) time += c.slices + c.slice_bytes * results * choice.slices;
  if (prepared > 0) time += c.prepare + c.prepare_bytes * prepared;
  return time;
}

}  // namespace flopgate::cuda::hopper
