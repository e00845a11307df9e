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
    {2.65, 0.487, 0.0884, 0.15, 1.27, 0.135, 0.128, 0.127, 1.8, 0.881, 0.102, 0.341, 0.353,
     0.594, 1.34, 1.66, 0.647, 1.1, 0.232, 1.08, 1.87, 2.38, 0.444, 0.574, 3.43, 0.733, 5.69, 3.32},
    {2.06, 1.04, 0.00735, 0.15, 1.39, 0.0582, 0.133, 0.0178, 1.8, 0.0541, 0.0622, 0.248, 0.3,
     0.212, 0.738, 4.84, 0.503, 0.964, 0.092, 1.02, 0.665, 3.23, 1.53, 0.192, 2, 0.6, 1.55, 2.2},
    {2.08, 0.203, 0.0627, 0.15, 1.13, 0.0643, 0.159, 0.118, 1.3, 0.54, 0.0519, 0.244, 0.235,
     0.067, 1.04, 2.27, 0.779, 0.862, 0.0854, 1.15, 0.58, 4.13, 2.11, 0.259, 2, 0.6, 7.7, 1.39},
    {2.02, 0.18, 0.0302, 0.394, 0.851, 0.00929, 0.127, 0.0596, 1.22, 0.439, 0.0617, 0.266, 0.257,
     0.224, 1.25, 2.06, 0.643, 1.04, 0.0464, 1.11, 0.85, 2.53, 1.6, 0.225, 1.45, 0.537, 1.81, 1.54},
    {2.06, 0.201, 0.0614, 0.15, 1.13, 0.0583, 0.149, 0.087, 1.24, 0.484, 0.0603, 0.26, 0.209,
     0.072, 1.56, 1.94, 0.814, 1.04, 0.0497, 1.19, 0.614, 3.2, 1.79, 0.137, 2, 0.6, 9.06, 1.46},
    {1.87, 1.86, 0.273, 0.15, 1.4, 0.16, 0.289, 0.218, 1.29, 0.644, 0.00418, 0.00641, 0.0454,
     0.185, 0.394, 12.6, 0.528, 0.7, 0.0418, 1.03, 0.542, 3.99, 1.89, 0.232, 2, 0.6, 7.52, 0.585},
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
