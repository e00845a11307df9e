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
};

// In the order of `Type`, with f32 under dmma in the place of bf16f32, which runs as f16f32 does.
// clang-format off
constexpr std::array<Costs, 6> kCosts{{
    {2.71, 0.479, 0.0696, 0.15, 1.27, 0.124, 0.106, 0.0908, 1.8, 0.919, 0.0953, 0.262, 0.334,
     0.468, 1.42, 1.81, 0.641, 1.06, 0.258, 1.09, 1.76, 2.4, 0.483, 0.525, 3.41, 0.742, 4.89, 2.83},
    {2.09, 1.03, 0.00824, 0.15, 1.41, 0.0726, 0.175, 0.0166, 1.8, 0.0661, 0.0555, 0.226, 0.253,
     0.147, 0.776, 4.18, 0.588, 0.983, 0.0983, 1.02, 0.591, 3.27, 1.42, 0.239, 2, 0.6, 1.74, 1.96},
    {2.04, 0.206, 0.0629, 0.15, 1.1, 0.0701, 0.163, 0.107, 1.37, 0.578, 0.0492, 0.242, 0.211,
     0.0983, 1.22, 2.16, 0.862, 0.919, 0.078, 1.15, 0.594, 4.29, 2.13, 0.253, 2, 0.6, 8.38, 1.39},
    {2.03, 0.194, 0.0236, 0.404, 0.802, 0.00739, 0.141, 0.0445, 1.26, 0.468, 0.0641, 0.285, 0.27,
     0.226, 1.27, 2.11, 0.741, 1.08, 0.0447, 1.09, 0.813, 2.64, 1.58, 0.196, 1.45, 0.496, 1.77, 1.68},
    {2.05, 0.217, 0.0554, 0.15, 1.1, 0.0625, 0.164, 0.103, 1.24, 0.554, 0.0612, 0.276, 0.234,
     0.0467, 1.58, 2.06, 0.902, 1.11, 0.046, 1.17, 0.617, 3.25, 1.78, 0.138, 2, 0.6, 7.18, 1.6},
    {1.86, 1.92, 0.283, 0.15, 1.4, 0.169, 0.342, 0.21, 1.15, 0.511, 0.00476, 0.00642, 0.065,
     0.174, 0.212, 22.6, 0.529, 0.7, 0.0389, 1.03, 0.557, 3.85, 1.88, 0.246, 2, 0.6, 7.65, 0.612},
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
  const bool splits = type == Type::f32 && shape.engine == Engine::wgmma;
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
    const bool copied = splits || needs_repack(input, type, choice.transposes);
    const bool k_major = splits || staged_k_major(input, type, choice.transposes);
    const double rows = real(tile_bytes(extent, k_major, type)) / kRowBytes / 256;
    const bool straddles = !copied && std::fmod(real(input.ld) * input_bytes, kRowBytes) != 0;
    received += rows;
    requested += rows * (straddles ? c.straddle : 1) / (shared ? 2 : 1);
    if (choice.transposes && !k_major) turned += extent / 256.0;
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
  const double on_sm = turns * steps * step + epilogue * (1 + (turns - 1) * exposed);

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
