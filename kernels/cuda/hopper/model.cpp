#include <algorithm>
#include <cmath>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/choice.hpp"

namespace flopgate::cuda::hopper {

double predict(const GemmProblem& p, const Choice& c, const Device& device) {
  const double in = size_of(input_scalar(p.type)), out = size_of(output_scalar(p.type));
  const int cuts = c.cluster_k * c.slices;
  const double depth = step_depth(c, p.type);
  const double steps = std::ceil(std::ceil(p.k / depth) / cuts);
  const double blocks = double(round_up(ceil_div(p.m, c.tile_m), c.pairing == Pairing::share_b ? 2 : 1)) * round_up(ceil_div(p.n, c.tile_n), c.pairing == Pairing::share_a ? 2 : 1) * cuts;
  const double waves = std::ceil(blocks / (c.cluster_k > 2 ? 124 : device.sms));
  const double rate = c.engine == Engine::dmma ? 0.22e6 : p.type == Type::f32 ? 1.0e6 : p.type == Type::i8 ? 6.4e6 : 3.2e6;
  const double bytes = (c.tile_m + c.tile_n) * depth * in;
  const double step = std::max(c.tile_m * c.tile_n * depth / rate, bytes / 80e3);
  const double dram = ((p.m + p.n) * double(p.k) * in + double(p.m) * p.n * out) / 2.8e6;
  const double epilogue = c.tile_m * c.tile_n * out / 40e3;
  const double l2 = blocks * steps * bytes * (c.pairing == Pairing::none ? 1 : 0.75) / 7e6;
  double t = 2.5 + std::max({dram, l2, waves * (steps * step + epilogue * (c.resident == 1 ? 1 : 0.5))});
  if (c.cluster_k > 1) t += 0.5 + waves * epilogue * 0.5;
  if (c.slices > 1) t += 1.5 + 2 * c.slices * double(p.m) * p.n * out / 4e6;
  if (c.engine == Engine::wgmma && p.type == Type::f32) t += 3 + (p.m + p.n) * double(p.k) * 8 / 3e6;
  return t;
}

}  // namespace flopgate::cuda::hopper
