#include "bench/verify/gemm_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace flopgate::bench {
namespace {

/// A single element or checksum may be off by this many times the RMS tolerance.
constexpr double kOutlier = 6;

/// Integers of similar size, so that every column counts, and small enough to keep sums exact.
std::vector<double> draw_weights(std::int64_t count, std::uint64_t seed) {
  std::vector<double> weights(count);
  const Pattern pattern{.seed = seed + 99, .range = 512};
  for (std::int64_t i = 0; i < count; ++i) {
    const double value = pattern.at(0, i);
    weights[i] = value + std::copysign(511, value);
  }
  return weights;
}

std::vector<Position> draw_samples(std::int64_t m, std::int64_t n) {
  std::vector<Position> samples(std::min<std::int64_t>(m * n, 128));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto elements = static_cast<std::uint64_t>(m * n);
    const auto index =
        static_cast<std::int64_t>(elements == samples.size() ? i : scramble(i + 1) % elements);
    samples[i] = {index % m, index / m};
  }
  return samples;
}

}  // namespace

double rms_tolerance(Type type, std::int64_t k) {
  // Summing in order with rounding to nearest gives about 0.3 sqrt(k) roundings. Tensor cores
  // truncate, which adds up to one for every 16 products.
  const auto depth = static_cast<double>(k);
  const bool truncates = type == Type::f16f32 || type == Type::bf16f32;
  const double roundings = 4 + 2 * std::sqrt(depth) + (truncates ? depth / 8 : 0);
  return std::min(0.5, roundings * unit_roundoff(output_scalar(type)));
}

GemmCheck::GemmCheck(Memory& memory, const GemmProblem& problem, const Operands& operands,
                     const GemmInputs& inputs)
    : memory_(memory),
      problem_(problem),
      operands_(operands),
      inputs_(inputs),
      weights_(draw_weights(problem.n, inputs.a.seed)) {
  const Matrix a = operands.at(kA);
  const Matrix b = operands.at(kB);
  memory.poison(a);
  memory.fill(a, inputs.a);
  memory.poison(b);
  memory.fill(b, inputs.b);
  reset_output();

  checksums_ = memory.times(a, memory.times(b, weights_));
  for (double& sum : checksums_) sum *= problem.alpha;
  if (problem.beta != 0) {
    const std::vector<double> old = memory.times(operands.at(kC), weights_);
    for (std::size_t i = 0; i < old.size(); ++i) checksums_[i] += problem.beta * old[i];
  }
  if (inputs.a.range == 0) {
    // A product of two uniform reals has an RMS of 1/3.
    scale_ = std::hypot(problem.alpha * std::sqrt(static_cast<double>(problem.k)) / 3,
                        problem.beta / std::sqrt(3.0));
    // The checksums carry roundings of their own, which matter beside f64's.
    const double own = std::sqrt(static_cast<double>(problem.n + problem.k)) * 0x1p-53;
    tolerance_ = scale_ * (rms_tolerance(problem.type, problem.k) + 2 * own);
    samples_ = draw_samples(problem.m, problem.n);
    sample_dots_ = memory.dots(a, b, samples_);
  }
}

void GemmCheck::reset_output() {
  memory_.poison(operands_.at(kC));
  if (problem_.beta != 0) memory_.fill(operands_.at(kC), inputs_.c);
}

double GemmCheck::before(Position position) const {
  return problem_.beta == 0 ? 0 : inputs_.c.at(position.row, position.column);
}

double GemmCheck::expected(Position position, const Dot& dot) const {
  return problem_.alpha * dot.value + problem_.beta * before(position);
}

std::vector<Position> GemmCheck::row_positions(std::int64_t row) const {
  std::vector<Position> positions(problem_.n);
  for (std::int64_t column = 0; column < problem_.n; ++column) positions[column] = {row, column};
  return positions;
}

double GemmCheck::verify(int copy, const std::string& dump_folder) {
  const Matrix c = operands_.at(kC, copy);
  check_guards(memory_, c, "C");
  if (problem_.m == 0 || problem_.n == 0) return 0;

  // Every comparison is written so that NaN fails it.
  const auto judge = [&](const std::vector<double>& errors, auto row_of) {
    const double squares = std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0);
    const double rms = std::sqrt(squares / static_cast<double>(errors.size()));
    auto bad = std::ranges::find_if_not(
        errors, [&](double error) { return error <= kOutlier * tolerance_; });
    // A handful of errors says little about their RMS.
    if (bad == errors.end() && (errors.size() < 8 || rms <= tolerance_)) return;
    if (bad == errors.end()) bad = std::ranges::max_element(errors);
    const std::string summary =
        tolerance_ > 0 && std::isfinite(rms)
            ? fmt::format("; the RMS error is {:.2g}, over the {:.2g} allowed", rms / scale_,
                          tolerance_ / scale_)
            : "";
    fail(c, row_of(bad - errors.begin()), summary, dump_folder);
  };

  const double norm =
      std::sqrt(std::inner_product(weights_.begin(), weights_.end(), weights_.begin(), 0.0));
  std::vector<double> errors = memory_.times(c, weights_);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    errors[i] = std::abs(errors[i] - checksums_[i]) / norm;
  }
  judge(errors, [](std::int64_t index) { return index; });
  if (samples_.empty()) return 0;

  double worst = 0;
  errors = memory_.gather(c, samples_);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    errors[i] = std::abs(errors[i] - expected(samples_[i], sample_dots_[i]));
    const double magnitude = std::abs(problem_.alpha) * sample_dots_[i].magnitude +
                             std::abs(problem_.beta * before(samples_[i]));
    if (magnitude > 0) worst = std::max(worst, errors[i] / magnitude);
  }
  judge(errors, [&](std::int64_t index) { return samples_[index].row; });
  return worst;
}

}  // namespace flopgate::bench
