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
  const double sms = usable_sms(device, choice.cluster());
  const double turns = std::ceil(blocks / sms);
  const double together = std::min<double>(choice.resident, turns);
  const bool shares = choice.sharing.blocks() > 1;

  double received = 0;
  double requested = 0;
  double turned = 0;
  double prepared = 0;
  double crowd = 0;
  double reshared = 0;
  const auto add_input = [&](const Input& input, int extent, bool shared) {
    const bool copied = splits || needs_repack(input, type, choice.prepares);
    const bool k_major = splits || staged_k_major(input, type, choice.prepares);
    const double rows = real(tile_bytes(extent, k_major, type)) / kRowBytes / 256;
    const bool straddles = !copied && std::fmod(real(input.ld) * input_bytes, kRowBytes) != 0;
    const double inside = std::min(1.0, real(input.extent) / extent);
    // Tiles that are not whole slabs start within a line.
    const bool offset = !k_major && extent % depth_of(type) != 0 && input.extent > extent;
    received += rows * (offset ? c.offset : 1);
    requested += rows * (inside + c.overhang * (1 - inside)) * (straddles ? c.straddle : 1) /
                 (shared ? 2 : 1);
    // How many requests there are for each line, in one wave.
    const double readers =
        std::max(1.0, std::min(blocks / cuts / ceil_div(input.extent, extent), sms * together) /
                          (shared ? 2 : 1));
    crowd += readers / sms * (straddles ? c.hot_straddle : 1);
    const double megabytes = real(input.extent) * real(input.k) * input_bytes / 1e6;
    reshared += megabytes * (1 - 1 / readers);
    // Every consumer warp takes part in splitting, whether or not it has rows.
    if (choice.prepares && type == Type::f32) turned += shape.n / 256.0;
    if (choice.prepares && type == Type::i8 && !k_major) turned += extent / 256.0;
    if (copied) prepared += megabytes;
  };
  add_input(input_a(problem), shape.m, choice.sharing.a);
  add_input(input_b(problem), shape.n, choice.sharing.b);
  // Blocks that split k are neighbours with no lines in common.
  if (choice.cluster_k > 1) requested *= c.apart;

  const double results = real(problem.m) * real(problem.n) * output_bytes / 1e6;
  const double inputs = real(problem.m + problem.n) * real(problem.k) * input_bytes / 1e6;
  // The share of blocks that find room beside those of a launch like this one.
  const bool halved =
      choice.resident > 1 || (shape.fits_twice(type) && 2 * turns * steps <= staging.stages);
  const double early = std::clamp((halved ? 2 : 1) * sms / blocks - 1, 0.0, 1.0);
  const double seen = prepared > 0 || choice.slices > 1
                          ? 0
                          : std::sqrt(early) * std::min(inputs, lookahead_bytes(device) / 1e6);

  const double operand_rows = real(
      shape.m * shape.warps_n / (shape.engine == Engine::wgmma ? 4 : 1) + shape.n * shape.warps_m);
  const double products =
      c.product * shape.m * shape.n / 16384 * (shape.warps() * together <= 4 ? c.lone : 1);
  const double operands = c.operands * operand_rows / 256 + c.turning * turned;
  const double latency = c.latency + c.cold * (1 - seen / inputs);
  // Two blocks of eight warps have few registers beside wide sums: too few for a whole stage.
  const bool squeezed =
      shape.fits_twice(type) && shape.warps() == 8 && shape.sum_registers(type) >= 48;
  const bool spills = squeezed && type == Type::i8 && shape.sum_registers(type) + 32 * turned > 80;
  const double step = slowest({products, operands, c.receive * received, c.request * requested,
                               c.step / together, latency / (staging.stages * together)},
                              c.step_sharpness) *
                      (shares ? c.lockstep : 1) * (choice.resident > 1 ? c.cramped : 1) *
                      (spills ? c.spilling : 1) * (together > 1 ? c.paired : 1);

  const double tile_results = shape.m * shape.n * output_bytes / 65536;
  const double chunks = shape.m * output_bytes / (kRowBytes * shape.warps_m);
  // A chunk that is cut short takes ordinary stores, and so does all of a slice.
  const double plain = choice.slices > 1 ? 1 : 1 - std::floor(chunks) / std::ceil(chunks);
  double epilogue = c.tile + c.results * tile_results * (1 + (c.plain - 1) * plain);
  if (choice.cluster_k > 1) {
    epilogue = c.cluster + c.cluster_sums * tile_results;
  }
  const double exposed = together > 1 ? c.twice : choice.deep_buffers ? c.deep : 1;
  double on_sm = turns * steps * step + epilogue * (1 + (turns - 1) * exposed);
  if (together > 1 && turns > 2) on_sm += c.imbalance * std::fmod(turns, 2) * steps * step;
  if (choice.cluster_k > 1) on_sm += c.wave * (std::ceil(turns / together) - 1);
  if (halved && turns == 1) on_sm += c.doubling * steps * step * blocks / sms;
  on_sm += c.busy * steps * step * blocks / device.sms;

  const double streamed = blocks * steps * requested * 256 * kRowBytes / 1e6;
  double in_memory = c.read * (inputs - seen + c.unread * seen) + c.write * results;
  in_memory += c.twofold * reshared;
  if (choice.cluster_k > 1) in_memory += c.scatter * reshared;
  if (turns > together)
    in_memory += c.reread * streamed * std::min(1.0, inputs * 1e6 / device.l2_bytes);
  double time = c.launch + slowest({on_sm, c.l2 * streamed, in_memory}, c.sharpness);
  time += (early < 1 ? c.late * (1 - early / 2) : 0) + c.ramp * received * together;
  time += c.hot * crowd;
  if (choice.cluster_k % 3 == 0) time += c.odd * blocks / sms;
  if (squeezed) time += c.squeezed * on_sm;
  if (!halved) time += c.whole;
  time += c.first * (inputs - seen) / (steps * turns) * std::min<double>(steps, staging.stages);
  time += c.flush * results * together / turns;
  time += c.sharing * choice.sharing.bits();
  if (choice.slices > 1) time += c.slices + c.slice_bytes * results * choice.slices;
  if (prepared > 0) time += c.prepare + c.prepare_bytes * prepared;
  time += c.spill * std::max(0.0, prepared - lookahead_bytes(device) / 1e6);
  return time;
}

}  // namespace flopgate::cuda::hopper
