// Lists the ways to run a problem, and picks the one that the model predicts to be fastest.
#include "kernels/cuda/hopper/choice.hpp"

#include <algorithm>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/model.hpp"
#include "kernels/cuda/hopper/pipeline.hpp"

namespace flopgate::cuda::hopper {
namespace {

/// Below this depth a sum has too few terms for the errors of halves to average out.
constexpr std::int64_t kShallowestSplit = 32;

bool suits(const GemmProblem& problem, const Shape& shape) {
  if (!serves(shape, problem.type)) return false;
  if (shape.engine == Engine::dmma) return shape.n < 2 * problem.n + 16;
  return (problem.type != Type::f32 || problem.k >= kShallowestSplit) && shape.n < problem.n + 64 &&
         shape.m < problem.m + 64;
}

/// Adds the choice as it is, and with each cut of k that the device has room for.
void add_cuts(const GemmProblem& problem, const Device& device, Choice choice,
              std::vector<Choice>& list) {
  const std::int64_t tiles = block_count(problem, choice);
  const std::int64_t steps = ceil_div(problem.k, depth_of(problem.type));
  const std::int64_t slots = std::int64_t{device.sms} * choice.resident;
  // Sharing inputs repays only many steps.
  const int shortest = choice.sharing.blocks() > 1 ? 6 : 1;
  for (const int cluster_k : {1, 2, 3, 4, 6, 8}) {
    choice.cluster_k = cluster_k;
    const bool fits = choice.shape.can_sum_in_cluster(problem.type) && choice.cluster() <= 8 &&
                      cluster_k * shortest <= steps && tiles * cluster_k <= 2 * slots;
    if (cluster_k > 1 && !fits) break;
    list.push_back(choice);
  }
  choice.cluster_k = 1;
  choice.relays = true;
  if (relay_of(problem, choice, device).legs() > 1) list.push_back(choice);
  choice.relays = false;
  // Slices fill one wave, or even out a few ragged ones. Half of a wave leaves room for the next
  // launch.
  for (const int halves : {choice.resident > 1 ? 1 : 2, 2, 4, 6, 10, 16}) {
    const std::int64_t slices =
        std::min(halves * slots / 2 / tiles, steps / (halves <= 2 ? 2 * shortest : 16));
    if (slices <= choice.slices) continue;
    choice.slices = static_cast<int>(slices);
    list.push_back(choice);
  }
}

/// Adds the choice with each way of sharing inputs, and of draining results.
void add_sharings(const GemmProblem& problem, const Device& device, Choice choice,
                  std::vector<Choice>& list) {
  const std::int64_t tiles = block_count(problem, choice);
  constexpr auto kSharings =
      std::to_array<Sharing>({{}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}, {2, 1}, {1, 2}});
  // Four blocks repay only a long k, and their parts of a stage must be whole swizzles of 8 rows.
  const bool fours = choice.shape.engine != Engine::dmma && problem.k >= 6 * depth_of(problem.type);
  for (const Sharing sharing : kSharings) {
    const auto useful = [&](int bits, std::int64_t extent, int tile) {
      return bits == 0 || (bits == 1 ? extent > tile : fours && extent > 2 * tile);
    };
    if (!useful(sharing.a, problem.n, choice.shape.n) ||
        !useful(sharing.b, problem.m, choice.shape.m)) {
      continue;
    }
    choice.sharing = sharing;
    choice.deep_buffers = false;
    add_cuts(problem, device, choice, list);
    const Staging usual = stage(problem, choice, device);
    choice.deep_buffers = true;
    const Staging deep = stage(problem, choice, device);
    if (tiles > device.sms * choice.resident && deep.stages >= 3 && deep.buffers > usual.buffers) {
      list.push_back(choice);
    }
  }
}

/// A grid that fills at most half of the device lands wherever the previous launch left room. Large
/// blocks may then crowd into a few groups of SMs, and small ones two to an SM. Either can slow a
/// stream by a third or more, in some runs and not in others. A short stream is safe in clusters of
/// large blocks.
bool may_crowd(const GemmProblem& problem, const Choice& choice, const Device& device) {
  const std::int64_t blocks = block_count(problem, choice) * choice.cuts();
  return !choice.relays &&
         2 * blocks <= std::int64_t{usable_sms(device, choice)} * choice.resident &&
         (choice.resident > 1 || choice.cluster() == 1 || input_bytes(problem) > device.l2_bytes);
}

}  // namespace

int live_columns(const GemmProblem& problem, const Shape& shape) {
  return static_cast<int>(std::min<std::int64_t>(shape.n, problem.n));
}

std::int64_t block_count(const GemmProblem& problem, const Choice& choice) {
  return round_up(ceil_div(problem.m, choice.shape.m), 1 << choice.sharing.b) *
         round_up(ceil_div(problem.n, choice.shape.n), 1 << choice.sharing.a);
}

int usable_sms(const Device& device, const Choice& choice) {
  const int cluster = choice.cluster();
  if (cluster <= 2) return device.sms;
  const int percent = cluster == 3                          ? 89
                      : cluster == 6                        ? 78
                      : cluster == 8 && choice.resident > 1 ? 85
                                                            : 91;
  return std::max(1, device.sms * percent / 100);
}

Relay relay_of(const GemmProblem& problem, const Choice& choice, const Device& device) {
  const std::int64_t units = block_count(problem, choice) / choice.cluster();
  if (!choice.relays || units > 1 << 20) return {};
  return {static_cast<int>(units),
          std::max(1, usable_sms(device, choice) * choice.resident / choice.cluster()),
          static_cast<int>(ceil_div(problem.k, depth_of(problem.type)))};
}

int tile_bytes(int extent, bool k_major, Type type) {
  return round_up(extent, k_major ? 1 : depth_of(type)) * kRowBytes;
}

Staging stage(const GemmProblem& problem, const Choice& choice, const Device& device) {
  const Shape& shape = choice.shape;
  const Type type = problem.type;
  Staging staging;
  const bool splitter = shape.engine == Engine::splitter;
  const bool k_major_b = staged_k_major(input_b(problem), type, choice.transposes);
  const int bytes_a =
      tile_bytes(shape.m, staged_k_major(input_a(problem), type, choice.transposes), type);
  // Rows beyond a thin B need no copy: wgmma may read A's there, as their products are dropped.
  // Blocks that share B each copy whole swizzles.
  staging.rows_b = shape.n;
  if (k_major_b && shape.engine == Engine::wgmma && type != Type::f32) {
    const int whole = choice.sharing.b > 0 ? 8 << choice.sharing.b : 1;
    staging.rows_b = std::min(shape.n, round_up(live_columns(problem, shape), whole));
  }
  staging.offset_a = std::max(tile_bytes(round_up(staging.rows_b, 8), k_major_b, type),
                              shape.n * kRowBytes - bytes_a);
  staging.stage_bytes = staging.offset_a + bytes_a * (splitter ? 2 : 1);
  // The hardware keeps 1 KiB for each block.
  const int room = device.shared_bytes_per_sm / choice.resident - 1024 - kHeaderBytes -
                   (splitter ? kScalesBytes : 0);
  const int buffer_set = shape.warps() * kBufferBytes;
  const auto element = static_cast<int>(size_of(output_scalar(type)));
  const int whole_tile =
      ceil_div(shape.m / shape.warps_m * element, kRowBytes) * shape.n / shape.warps_n / 16;
  int fewest = choice.resident == 1 && shape.warps() <= 8 ? 2 : 1;
  if (choice.deep_buffers)
    fewest = std::min(whole_tile, (room - 3 * staging.stage_bytes) / buffer_set);
  fewest = choice.cluster_k > 1 ? 0 : std::max(fewest, 1);
  staging.stages = std::min((room - fewest * buffer_set) / staging.stage_bytes, splitter ? 8 : 16);
  const int spare = (room - staging.stages * staging.stage_bytes) / buffer_set;
  staging.buffers = fewest == 0 ? 0 : std::min(spare, std::max(2, whole_tile));
  return staging;
}

std::string describe(const Choice& choice) {
  std::string text = choice.shape.engine == Engine::dmma ? "dmma " : "wgmma ";
  text += std::to_string(choice.shape.m) + "x" + std::to_string(choice.shape.n);
  if (choice.resident > 1) text += " twice";
  if (choice.sharing.bits() > 0) text += " sharing ";
  text += std::array{"", "A", "A4"}.at(choice.sharing.a);
  text += std::array{"", "B", "B4"}.at(choice.sharing.b);
  if (choice.deep_buffers) text += " buffered";
  if (choice.transposes) text += " transposing";
  if (choice.shape.engine == Engine::splitter) text += " splitting";
  if (choice.relays) text += " relayed";
  if (choice.cluster_k > 1) text += " cluster " + std::to_string(choice.cluster_k);
  return text;
}

std::vector<Choice> choices(const GemmProblem& problem, const Device& device) {
  const bool needs_work = problem.layout.a == Order::n || problem.layout.b == Order::t;
  std::vector<Choice> list;
  for (const Shape& shape : kShapes) {
    if (!suits(problem, shape)) continue;
    for (int resident = 1; resident <= (shape.fits_twice(problem.type) ? 2 : 1); ++resident) {
      for (const bool transposes : {false, true}) {
        if (transposes && !(needs_work && shape.can_transpose(problem.type))) continue;
        const Choice choice{.shape = shape, .resident = resident, .transposes = transposes};
        if (stage(problem, choice, device).stages < 3) continue;
        add_sharings(problem, device, choice, list);
      }
    }
  }
  if (is_streamed(problem, device)) {
    std::erase_if(list, [&](const Choice& choice) { return may_crowd(problem, choice, device); });
  }
  return list;
}

Choice choose(const GemmProblem& problem, const Device& device) {
  // As a projection, the model would run twice for each comparison.
  const std::vector<Choice> list = choices(problem, device);
  std::vector<double> times;
  times.reserve(list.size());
  for (const Choice& choice : list) times.push_back(predict(problem, choice, device));
  return list.at(std::ranges::min_element(times) - times.begin());
}

bool accepts(const GemmProblem& problem, const Device& device) {
  // Tensor copies take 32-bit coordinates, which must hold an overhanging tile and a split k.
  return device.capability == 90 && std::min({problem.m, problem.n, problem.k}) > 0 &&
         std::max({problem.m, problem.n, problem.k}) <= 1 << 29;
}

}  // namespace flopgate::cuda::hopper
