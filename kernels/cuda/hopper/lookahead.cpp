#include "kernels/cuda/hopper/lookahead.hpp"

#include <algorithm>
#include <array>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/prepare.hpp"

namespace flopgate::cuda::hopper {
namespace {

double bytes_of(std::int64_t elements, Scalar scalar) {
  return static_cast<double>(elements) * static_cast<double>(size_of(scalar));
}

/// The share of its work that a launch does before the next may look ahead.
double quiet_share(const GemmProblem& problem, const Device& device) {
  const double all =
      input_bytes(problem) + bytes_of(problem.m * problem.n, output_scalar(problem.type));
  return all <= device.l2_bytes / 2.0 ? 0 : 1 - device.l2_bytes / 6.0 / all;
}

}  // namespace

double input_bytes(const GemmProblem& problem) {
  return bytes_of((problem.m + problem.n) * problem.k, input_scalar(problem.type));
}

Lookahead plan_lookahead(const GemmProblem& problem, const Choice& choice, int blocks, int slots,
                         double steps) {
  const Type type = problem.type;
  const Device device = current_device();
  const int depth = depth_of(type);
  const bool large = has_large_inputs(problem, device);
  const int most = (large ? device.l2_bytes / 6 : lookahead_bytes(device)) / kRowBytes;
  Lookahead ahead{.inputs = {input_a(problem), input_b(problem)}, .spacing = large ? 2 : 1};
  std::array<int, 2> lines{};
  for (int i = 0; i < 2; ++i) {
    Input& input = ahead.inputs[i];
    if (choice.splits_first(type) || needs_repack(input, type, choice.transposes)) input = {};
    ahead.lines_across[i] = Divisor(std::max(1, ceil_div(input.extent, depth)));
    // A warp's lines are all of one input.
    const int all = round_up(input.extent, input.k_major ? 1 : depth);
    lines.at(i) = round_up(std::min(ceil_div(all, ahead.spacing), most), 32);
  }
  ahead.in_step_of_a = lines[0];
  ahead.in_step = Divisor(std::max(1, lines[0] + lines[1]));
  ahead.lines = static_cast<int>(
      std::min<std::int64_t>(most, (lines[0] + lines[1]) * ceil_div(problem.k, depth)));
  ahead.early_blocks = std::clamp(slots - blocks, 0, blocks);
  ahead.quiet_steps = static_cast<int>(std::min(steps * quiet_share(problem, device), 1e9));
  return ahead;
}

}  // namespace flopgate::cuda::hopper
