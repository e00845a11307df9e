// Lists the ways to run a problem, and picks the one that the model predicts to be fastest.
#include "kernels/cuda/hopper/choice.hpp"

#include <algorithm>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/dmma.hpp"
#include "kernels/cuda/hopper/pipeline.hpp"

namespace flopgate::cuda::hopper {
namespace {

/// Below this depth a sum has too few terms for the errors of halves to average out.
constexpr std::int64_t kShallowestSplit = 64;

std::int64_t tile_count(const GemmProblem& problem, const Choice& choice) {
  return ceil_div(problem.m, choice.tile_m) * ceil_div(problem.n, choice.tile_n);
}

/// Adds the choice as it is, and with each cut of k that the device has room for.
void add_cuts(const GemmProblem& problem, const Device& device, Choice choice,
              std::vector<Choice>& list) {
  const std::int64_t tiles = tile_count(problem, choice);
  const std::int64_t steps = ceil_div(problem.k, step_depth(choice, problem.type));
  const std::int64_t slots = std::int64_t{device.sms} * choice.resident;
  for (const int cluster_k : {1, 2, 3, 4, 6, 8}) {
    choice.cluster_k = cluster_k;
    choice.slices = 1;
    // A cut may also even out a ragged last wave.
    const std::int64_t waves = choice.engine == Engine::dmma ? 6 : 2;
    if (cluster_k > 1 && (cluster_k > steps || tiles * cluster_k > waves * slots)) break;
    list.push_back(choice);
    const std::int64_t filling = std::min(slots / (tiles * cluster_k), steps / cluster_k / 2);
    if (filling > 1 && (cluster_k == 1 || cluster_k == 2)) {
      choice.slices = static_cast<int>(filling);
      list.push_back(choice);
    }
  }
}

void add_wgmma(const GemmProblem& problem, const Device& device, std::vector<Choice>& list) {
  for (const int consumers : {1, 2}) {
    for (int width = 32; width <= 256; width += 32) {
      if (!has_width(problem.type, consumers, width)) continue;
      if ((consumers == 2 && problem.n <= 64) || width >= problem.m + 64) continue;
      for (const int resident : {1, 2}) {
        // Two blocks need their registers, and three stages each.
        if (resident == 2 &&
            (!fits_twice(problem.type, consumers, width) || 64 * consumers + width > 256)) {
          continue;
        }
        Choice choice{Engine::wgmma, width, 64 * consumers, resident};
        add_cuts(problem, device, choice, list);
        if (tile_count(problem, choice) < device.sms / 2) continue;
        choice.pairing = Pairing::share_a;
        if (problem.n > choice.tile_n) list.push_back(choice);
        choice.pairing = Pairing::share_b;
        if (problem.m > choice.tile_m) list.push_back(choice);
      }
    }
  }
}

Choice fastest(const GemmProblem& problem, const Device& device, const std::vector<Choice>& list) {
  return std::ranges::min(list, {}, [&](const Choice& choice) {
    return predict(problem, choice, device);
  });
}

}  // namespace

std::string describe(const Choice& choice) {
  std::string text = choice.engine == Engine::wgmma ? "wgmma " : "dmma ";
  text += std::to_string(choice.tile_m) + "x" + std::to_string(choice.tile_n);
  if (choice.engine == Engine::wgmma && choice.resident > 1) text += " twice";
  if (choice.pairing == Pairing::share_a) text += " sharing A";
  if (choice.pairing == Pairing::share_b) text += " sharing B";
  if (choice.cluster_k > 1) text += " cluster " + std::to_string(choice.cluster_k);
  return text;
}

int step_depth(const Choice& choice, Type type) {
  if (choice.engine == Engine::wgmma) return kRowBytes / static_cast<int>(size_of(input_scalar(type)));
  return std::ranges::find_if(kDmmaShapes, [&](const DmmaShape& shape) {
           return shape.m == choice.tile_m && shape.n == choice.tile_n;
         })->k;
}

std::vector<Choice> choices(const GemmProblem& problem, const Device& device) {
  std::vector<Choice> list;
  if (problem.type == Type::f64 || problem.type == Type::f32) {
    for (const DmmaShape& shape : kDmmaShapes) {
      add_cuts(problem, device, {Engine::dmma, shape.m, shape.n, shape.resident}, list);
    }
  }
  if (problem.type != Type::f64 && (problem.type != Type::f32 || problem.k >= kShallowestSplit)) {
    add_wgmma(problem, device, list);
  }
  return list;
}

Choice choose(const GemmProblem& problem, const Device& device) {
  return fastest(problem, device, choices(problem, device));
}

Choice choose_exact(const GemmProblem& problem, const Device& device, int slices) {
  std::vector<Choice> list;
  for (const DmmaShape& shape : kDmmaShapes) {
    list.push_back({Engine::dmma, shape.m, shape.n, shape.resident, Pairing::none, 1, slices});
  }
  return fastest(problem, device, list);
}

bool accepts(const GemmProblem& problem, const Device& device) {
  // Tensor copies take 32-bit coordinates, which must hold an overhanging tile and a split k.
  return device.capability == 90 && std::min({problem.m, problem.n, problem.k}) > 0 &&
         std::max({problem.m, problem.n, problem.k}) <= 1 << 29;
}

}  // namespace flopgate::cuda::hopper
