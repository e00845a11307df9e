#include "kernels/cuda/hopper/lookahead.hpp"

#include <algorithm>
#include <array>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/prepare.hpp"

namespace flopgate::cuda::hopper {
namespace {

constexpr int kMostThinRows = 128;
/// Memory serves a stream best in runs of this many lines.
constexpr int kStreamRun = 32;

double bytes_of(std::int64_t elements, Scalar scalar) {
  return static_cast<double>(elements) * static_cast<double>(size_of(scalar));
}

bool has_large_inputs(const GemmProblem& problem, const Device& device) {
  return input_bytes(problem) > device.l2_bytes / 2.0;
}

/// The share of its work that a launch does before the next may look ahead. SMs end a long stream
/// far apart, so the next launch must be ready to use what the first of them leave of memory's
/// time.
double quiet_share(const GemmProblem& problem, const Device& device) {
  const double l2 = device.l2_bytes;
  const double all =
      input_bytes(problem) + bytes_of(problem.m * problem.n, output_scalar(problem.type));
  const double rest = is_streamed(problem, device) ? std::clamp(all / 5, l2 / 6, l2 / 2) : l2 / 6;
  return all <= l2 / 2 ? 0 : 1 - rest / all;
}

int spacing_of(const Input& input, const GemmProblem& problem, const Device& device) {
  if (is_streamed(problem, device)) return input.extent <= kMostThinRows ? 1 : 3;
  return has_large_inputs(problem, device) ? 2 : 1;
}

}  // namespace

double input_bytes(const GemmProblem& problem) {
  return bytes_of((problem.m + problem.n) * problem.k, input_scalar(problem.type));
}

bool is_streamed(const GemmProblem& problem, const Device& device) {
  return std::min(problem.m, problem.n) <= kMostThinRows && has_large_inputs(problem, device);
}

bool passes_through_l2(const GemmProblem& problem, const Device& device) {
  return is_streamed(problem, device) && input_bytes(problem) > 0.75 * device.l2_bytes;
}

// The previous launch needs L2 too, but a stream passes through a small part of it.
int lookahead_bytes(const GemmProblem& problem, const Device& device) {
  if (is_streamed(problem, device)) return device.l2_bytes / 2;
  return device.l2_bytes / (has_large_inputs(problem, device) ? 6 : 4);
}

Lookahead list_lines(const GemmProblem& problem, const std::array<Input, 2>& inputs,
                     int run_steps) {
  const Device device = current_device();
  const int depth = depth_of(problem.type);
  const std::int64_t most = lookahead_bytes(problem, device) / kRowBytes;
  const auto all_steps = static_cast<int>(ceil_div(problem.k, depth));
  Lookahead ahead{.inputs = {inputs[0], inputs[1]}, .run_steps = std::min(run_steps, all_steps)};
  std::array<int, 2> lines{};
  for (int i = 0; i < 2; ++i) {
    const Input& input = inputs.at(i);
    ahead.spacing[i] = spacing_of(input, problem, device);
    const int across = input.k_major ? ahead.run_steps : ceil_div(input.extent, depth);
    const std::int64_t down =
        ceil_div(input.k_major ? input.extent : ahead.run_steps * depth, ahead.spacing[i]);
    ahead.lines_across[i] = Divisor(std::max(1, across));
    // A warp's lines are all of one input.
    lines.at(i) = static_cast<int>(round_up(std::min(across * down, most), 32));
  }
  const std::int64_t runs = ceil_div(all_steps, ahead.run_steps);
  ahead.in_run_of_first = lines[0];
  ahead.in_run = Divisor(std::max(1, lines[0] + lines[1]));
  ahead.lines = static_cast<int>(std::min(most, (lines[0] + lines[1]) * runs));
  return ahead;
}

Lookahead plan_lookahead(const GemmProblem& problem, const Choice& choice, int blocks, int slots,
                         double steps) {
  const Type type = problem.type;
  const Device device = current_device();
  const bool streamed = is_streamed(problem, device);
  std::array inputs{input_a(problem), input_b(problem)};
  for (Input& input : inputs) {
    if (choice.splits_first(type) || needs_repack(input, type, choice.transposes)) input = {};
  }
  Lookahead ahead = list_lines(problem, inputs, streamed ? kStreamRun : 1);
  ahead.early_blocks = std::clamp(slots - blocks, streamed ? blocks / 4 : 0, blocks);
  ahead.quiet_steps = static_cast<int>(std::min(steps * quiet_share(problem, device), 1e9));
  return ahead;
}

}  // namespace flopgate::cuda::hopper
