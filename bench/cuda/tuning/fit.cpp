// flopgate-fit < TIMINGS > costs.inc: fits the cost model's constants to flopgate-sweep's output,
// starting from those that it was built with. It needs no GPU.
//
// What matters is the order of a problem's best choices. So most of the error that they share is
// forgiven, and a choice counts for less the further it is from being, or seeming, the best.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <map>
#include <numeric>
#include <span>

#include "bench/cuda/tuning/timing.hpp"
#include "kernels/cuda/hopper/lookahead.hpp"
#include "kernels/cuda/hopper/model.hpp"
#include "tools/stats/ridge.hpp"

namespace flopgate::bench {
namespace {

namespace hopper = cuda::hopper;
using Vector = std::vector<double>;
/// The timings of one problem.
using Rivals = std::vector<Timing>;

constexpr std::size_t kWidth = sizeof(hopper::Costs) / sizeof(double);
using Constants = std::array<double, kWidth * std::tuple_size_v<hopper::CostTable>>;

constexpr int kRounds = 14;
constexpr double kForgiven = 0.9;
/// A choice this much slower than the best, in log time, has 1/e of its weight.
constexpr double kReach = 0.1;
/// An error counts in proportion, rather than squared, once it is this far from its problem's mean.
constexpr double kOutlier = 0.04;
/// Penalties on the log of a constant: for one step, and for leaving its starting value. The second
/// keeps in place what the timings say little about.
constexpr double kDamping = 0.03;
constexpr double kAnchor = 0.003;

Vector predicted_logs(const Rivals& rivals, const Constants& constants) {
  const auto table = std::bit_cast<hopper::CostTable>(constants);
  Vector logs;
  for (const Timing& t : rivals) {
    logs.push_back(std::log(hopper::predict(t.problem, t.choice, t.device, table)));
  }
  return logs;
}

double fastest(const Rivals& rivals) {
  return std::ranges::min(rivals, {}, &Timing::microseconds).microseconds;
}

double weighted_mean(const Vector& values, const Vector& weights) {
  return std::inner_product(weights.begin(), weights.end(), values.begin(), 0.0) /
         std::reduce(weights.begin(), weights.end());
}

Vector weigh(const Rivals& rivals, const Vector& logs, const Vector& errors) {
  const double best = fastest(rivals);
  const double seeming_best = std::ranges::min(logs);
  Vector weights;
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    const double behind = std::min(std::log(rivals[i].microseconds / best), logs[i] - seeming_best);
    weights.push_back(std::exp(-behind / kReach));
  }
  const double shared = weighted_mean(errors, weights);
  // Large problems have few timings, and must count for no less.
  const double share = 64 / static_cast<double>(rivals.size());
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    weights[i] *= share / std::hypot(1.0, (errors[i] - shared) / kOutlier);
  }
  return weights;
}

/// Weighted differences, each with its negative so that no intercept is fitted.
Vector column(const Vector& differences, const Vector& weights, double forgiven) {
  const double shared = weighted_mean(differences, weights);
  Vector values;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double value = (differences[i] - forgiven * shared) * std::sqrt(weights[i] / 2);
    values.insert(values.end(), {value, -value});
  }
  return values;
}

/// Adds an observation of each constant at its starting value.
void anchor(stats::Ridge& ridge, const std::vector<std::size_t>& used, const Constants& constants) {
  const auto start = std::bit_cast<Constants>(hopper::kCosts);
  const Vector weights(used.size(), kAnchor);
  Vector errors;
  std::vector<Vector> inputs;
  for (const std::size_t index : used) {
    Vector slopes(used.size());
    slopes[errors.size()] = 1;
    inputs.push_back(column(slopes, weights, 0));
    errors.push_back(std::log(start.at(index) / constants.at(index)));
  }
  ridge.add_group(inputs, column(errors, weights, 0));
}

/// One damped Gauss-Newton step in the logs of the constants, which so stay positive.
void improve(const std::vector<Rivals>& problems, const std::vector<std::size_t>& used,
             Constants& constants) {
  constexpr double kNudge = 1e-4;
  stats::Ridge ridge(Vector(used.size(), kDamping));
  anchor(ridge, used, constants);
  for (const Rivals& rivals : problems) {
    const Vector logs = predicted_logs(rivals, constants);
    Vector errors;
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      errors.push_back(std::log(rivals[i].microseconds) - logs[i]);
    }
    const Vector weights = weigh(rivals, logs, errors);
    std::vector<Vector> inputs;
    for (const std::size_t index : used) {
      Constants nudged = constants;
      nudged.at(index) *= std::exp(kNudge);
      Vector slopes = predicted_logs(rivals, nudged);
      for (std::size_t i = 0; i < logs.size(); ++i) slopes[i] = (slopes[i] - logs[i]) / kNudge;
      inputs.push_back(column(slopes, weights, kForgiven));
    }
    ridge.add_group(inputs, column(errors, weights, kForgiven));
  }
  const Vector steps = ridge.slopes();
  for (std::size_t i = 0; i < used.size(); ++i) {
    constants.at(used[i]) *= std::exp(std::clamp(steps[i], -0.3, 0.3));
  }
}

std::string losses(const std::vector<Rivals>& problems, const Constants& constants) {
  double sum = 0;
  double worst = 0;
  for (const Rivals& rivals : problems) {
    const Vector logs = predicted_logs(rivals, constants);
    const Timing& chosen = rivals.at(std::ranges::min_element(logs) - logs.begin());
    const double loss = chosen.microseconds / fastest(rivals) - 1;
    sum += loss;
    worst = std::max(worst, loss);
  }
  return fmt::format("{:.1f}% (at most {:.0f}%)", 100 * sum / static_cast<double>(problems.size()),
                     100 * worst);
}

void fit(std::string_view kind, const std::vector<Rivals>& problems, Constants& constants) {
  std::vector<std::size_t> used;
  for (const Rivals& rivals : problems) {
    for (const Timing& timing : rivals) {
      const std::size_t first =
          kWidth * hopper::cost_row(timing.problem, timing.choice, timing.device);
      if (std::ranges::count(used, first) != 0) continue;
      for (std::size_t i = 0; i < kWidth; ++i) used.push_back(first + i);
    }
  }
  const std::string before = losses(problems, constants);
  for (int round = 0; round < kRounds; ++round) improve(problems, used, constants);
  fmt::print(stderr, "{}, {} problems: the model lost {} to the best choice, and now loses {}\n",
             kind, problems.size(), before, losses(problems, constants));
}

void run() {
  std::map<std::string, std::vector<Rivals>> by_kind;
  const auto sizes = [](const Timing& t) {
    return std::array{t.problem.m, t.problem.n, t.problem.k};
  };
  for (Timing timing; !(std::cin >> std::ws).eof();) {
    if (!(std::cin >> timing))
      throw std::invalid_argument("the input is not flopgate-sweep's output");
    const bool streamed = hopper::is_streamed(timing.problem, timing.device);
    std::vector<Rivals>& problems =
        by_kind[fmt::format("{}{}", streamed ? "streamed " : "", name(timing.problem.type))];
    if (problems.empty() || sizes(problems.back().front()) != sizes(timing))
      problems.emplace_back();
    problems.back().push_back(timing);
  }
  auto constants = std::bit_cast<Constants>(hopper::kCosts);
  for (const auto& [kind, problems] : by_kind) fit(kind, problems, constants);
  fmt::print("// Written by flopgate-fit.\n");
  for (std::size_t first = 0; first < constants.size(); first += kWidth) {
    fmt::print("{{{:.3g}}},\n", fmt::join(std::span(constants).subspan(first, kWidth), ", "));
  }
}

}  // namespace
}  // namespace flopgate::bench

int main() try { flopgate::bench::run(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
