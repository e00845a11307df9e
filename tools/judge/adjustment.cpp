#include "tools/judge/adjustment.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tools/judge/controlled.hpp"
#include "tools/judge/sequential.hpp"
#include "tools/stats/ridge.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::judge {
namespace {

using Values = std::vector<double>;

Values minus(Values values, const Values& others, double weight = 1) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= weight * others[i];
  return values;
}

double dot(const Values& left, const Values& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

bool both_have(const Readings& base, const Readings& next, const std::string& control) {
  return base.controls.contains(control) && next.controls.contains(control);
}

/// The variance that is gone by the next process.
double jitter(const Values& values) {
  double squares = 0;
  for (std::size_t i = 1; i < values.size(); ++i) squares += std::pow(values[i] - values[i - 1], 2);
  return squares / 2 / static_cast<double>(values.size());
}

/// A host's day in units of its clock.
struct Day {
  /// `clock` is "" where there is no control.
  Day(const Readings& readings, const std::string& clock, const std::vector<std::string>& others)
      : ticks(clock.empty() ? Values(readings.costs.size()) : readings.controls.at(clock)),
        costs(minus(readings.costs, ticks)) {
    for (const std::string& name : others) {
      controls.push_back(minus(readings.controls.at(name), ticks));
    }
  }

  [[nodiscard]] Values unexplained(const Values& weights) const {
    Values rest = costs;
    for (std::size_t j = 0; j < controls.size(); ++j) rest = minus(rest, controls[j], weights[j]);
    return rest;
  }

  Values ticks;
  Values costs;
  std::vector<Values> controls;
};

/// How much of a control's scatter may be its own. One that ran inside the case met the same
/// neighbours; one that ran after the process shares only what lasts.
double penalty(const Values& control, bool inside) {
  constexpr double kOwnNoise = 0.015;
  const double own = std::max(kOwnNoise * kOwnNoise, inside ? 0 : 3 * jitter(control));
  return own * static_cast<double>(control.size());
}

}  // namespace

Readings::Readings(const results::Case& measured, const Metric& metric,
                   const std::function<bool(const results::Sample&)>& wanted) {
  for (const results::Sample& sample : measured.samples) {
    const auto cost = metric.cost(measured, sample);
    if (!cost || is_throttled(sample) || !wanted(sample)) continue;
    costs.push_back(std::log(*cost));
    for (const auto& [name, seconds] : sample.counters) {
      if (name.starts_with(kControl) && seconds > 0) controls[name].push_back(std::log(seconds));
    }
  }
  std::erase_if(controls, [&](auto& control) { return control.second.size() < costs.size(); });
}

stats::Spread Adjusted::pooled() const {
  const double freedom = base.spread.freedom + next.spread.freedom;
  const double squares =
      base.spread.freedom * base.spread.variance + next.spread.freedom * next.spread.variance;
  return {freedom > 0 ? squares / freedom : 0, freedom};
}

// A case is bound partly by the clock and partly by each level of memory. How it follows the
// controls from process to process, within each day, gives the weights that carry it from one day
// to the other. A control that has not varied teaches nothing, and its weight stays in doubt.
Adjusted adjust_on_host(const Readings& base, const Readings& next) {
  // The most that a case's weights add up to.
  constexpr double kHeaviest = 1.5;
  const bool inside = both_have(base, next, kControl);
  const std::string clock = both_have(base, next, kChainControl) ? kChainControl
                            : inside                             ? kControl
                                                                 : "";
  std::vector<std::string> others;
  for (const auto& [name, values] : base.controls) {
    if (name != clock && next.controls.contains(name)) others.push_back(name);
  }
  const Day before(base, clock, others);
  const Day after(next, clock, others);

  Values expected;
  Values penalties;
  Values drifts;
  double crowding = 0;
  for (std::size_t j = 0; j < others.size(); ++j) {
    expected.push_back(others[j] == kControl ? 1 : 0);
    penalties.push_back(penalty(before.controls[j], inside) + penalty(after.controls[j], inside));
    drifts.push_back(stats::median(after.controls[j]) - stats::median(before.controls[j]));
    if (others[j] == kIssueControl) crowding = drifts[j];
  }
  stats::Ridge fit(penalties);
  for (const Day* day : {&before, &after}) fit.add_group(day->controls, day->unexplained(expected));
  const Values weights = minus(expected, fit.slopes(), -1);

  const Values base_rest = before.unexplained(weights);
  const Values next_rest = after.unexplained(weights);
  Adjusted adjusted{stats::trimmed_mean(base_rest), stats::trimmed_mean(next_rest)};
  const double clock_drift = stats::median(after.ticks) - stats::median(before.ticks);
  adjusted.drift = clock_drift + dot(weights, drifts);
  // The part of each control's drift that the fit has not learnt to weigh.
  Values doubts = fit.solve(drifts);
  adjusted.drift_variance =
      std::max(stats::variance(base_rest), stats::variance(next_rest)) * dot(drifts, doubts);
  for (std::size_t j = 0; j < doubts.size(); ++j) doubts[j] *= penalties[j];

  // A case that scatters between processes also wanders between days.
  const double either_way = kMismatch * (std::abs(clock_drift) + std::abs(dot(weights, drifts))) +
                            std::sqrt(adjusted.pooled().variance) / 3;
  const auto allowance = [&](double sign) {
    double most = 0;
    for (std::size_t j = 0; j < doubts.size(); ++j) {
      // The control's own noise shrinks its weight too, by up to half as much again.
      most = std::max(most, kHeaviest * std::min(1.5 * sign * doubts[j], std::abs(drifts[j])));
    }
    // A sibling thread costs dense code twice what it costs `issue`, and far from evenly.
    return most - sign * dot(doubts, expected) + either_way + std::max(0.0, sign * crowding);
  };
  adjusted.above = allowance(1);
  adjusted.below = allowance(-1);
  // A slow mode, such as an unlucky page, may hold for many processes in a row.
  adjusted.most_proven = stats::quantile(next_rest, 0.2) - adjusted.base.value;
  return adjusted;
}

// A device mostly runs as it did before, and more steadily than a brief control can tell. Until the
// control has clearly moved, or the case plainly follows it, dividing by it only adds its noise.
Adjusted adjust_on_device(const Readings& base, const Readings& next) {
  // An explanation that leaves this many times the variance is not one to allow for.
  constexpr double kUnrelated = 6;
  constexpr double kAny = std::numeric_limits<double>::infinity();
  Adjusted plain{stats::trimmed_mean(base.costs), stats::trimmed_mean(next.costs)};
  plain.most_proven = kAny;
  if (!both_have(base, next, kControl)) return plain;

  const Values& base_control = base.controls.at(kControl);
  const Values& next_control = next.controls.at(kControl);
  const stats::Centre from = stats::trimmed_mean(base_control);
  const stats::Centre to = stats::trimmed_mean(next_control);
  const double drift = to.value - from.value;
  const double mismatch = kMismatch * std::abs(drift);
  Adjusted divided{.base = stats::trimmed_mean(minus(base.costs, base_control)),
                   .next = stats::trimmed_mean(minus(next.costs, next_control)),
                   .drift = drift,
                   .above = mismatch,
                   .below = mismatch,
                   .most_proven = kAny};
  if (std::abs(drift) > 3 * std::sqrt(std::max(from.spread.variance, to.spread.variance))) {
    return divided;
  }
  const bool follows = 2 * divided.pooled().variance < plain.pooled().variance;
  if (follows && plain.pooled().variance <= kUnrelated * divided.pooled().variance) {
    divided.above = std::max(mismatch, -drift);
    divided.below = std::max(mismatch, drift);
  }
  if (!follows && divided.pooled().variance <= kUnrelated * plain.pooled().variance) {
    plain.above = std::max(0.0, drift + mismatch);
    plain.below = std::max(0.0, mismatch - drift);
  }
  return follows ? divided : plain;
}

}  // namespace flopgate::judge
