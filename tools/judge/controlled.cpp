#include "tools/judge/controlled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tools/judge/adjustment.hpp"
#include "tools/judge/sequential.hpp"

namespace flopgate::judge {
namespace {

using results::Case;
using results::Sample;

/// The fewest processes on which a host case can be blamed.
constexpr int kFewestOnHost = 6;

/// The standard error of a change, for a rough look. Few processes make for a long tail, which
/// counts here as a few processes fewer.
double rough_error(const Adjusted& way) {
  const double share = 1 / std::max(way.base.size - 3, 1.0) + 1 / std::max(way.next.size - 3, 1.0);
  return std::sqrt(way.pooled().variance * share + way.drift_variance);
}

/// The ways to set two days against each other, the most precise first: like with like where both
/// days have enough of a kind, or else all with all. Empty when a day has no usable process.
std::vector<Adjusted> adjust(const Case& base, const Case& next, const Metric& metric,
                             const Crowding& crowding) {
  std::vector<Adjusted> ways;
  const auto add = [&](std::size_t fewest, const auto& wanted) {
    const Readings before(base, metric, wanted);
    const Readings after(next, metric, wanted);
    if (std::min(before.costs.size(), after.costs.size()) < fewest) return;
    ways.push_back(is_device_timed(next) ? adjust_on_device(before, after)
                                         : adjust_on_host(before, after));
  };
  for (const bool crowded : {false, true}) {
    add(kFewestOnHost, [&](const Sample& s) { return crowding.is_crowded(s) == crowded; });
  }
  if (ways.empty()) add(1, [](const Sample&) { return true; });
  std::ranges::sort(ways, {}, [](const Adjusted& way) { return 5 * rough_error(way) + way.above; });
  return ways;
}

Estimate estimate_case(const std::vector<Adjusted>& ways, const Matched& matched,
                       stats::Spread spread, double alpha) {
  const double threshold = matched.settings.threshold;
  const Adjusted& days = ways.front();
  // Either day may have been the noisier one, and a few processes cannot show that it was not.
  const auto variance_of = [&](const stats::Centre& side) {
    return std::max(spread.variance, side.spread.variance) / side.size;
  };
  const double error =
      std::sqrt(variance_of(days.base) + variance_of(days.next) + days.drift_variance);
  Estimate estimate = sequential_interval(
      {days.next.value - days.base.value, error, spread.freedom}, alpha, threshold);
  if (!estimate.low) return estimate;

  estimate.low = std::min(*estimate.low, std::exp(days.most_proven)) * std::exp(-days.above);
  if (*estimate.ratio < 1 / (1 + threshold)) *estimate.high *= std::exp(days.below);
  // However short the budget, nothing is blamed that was not measured again, or that the other kind
  // of process rules out.
  const Adjusted& other = ways.back();
  const bool disputed =
      ways.size() > 1 &&
      other.next.value - other.base.value + 2 * rough_error(other) < std::log1p(threshold);
  if (disputed || days.next.size < (is_device_timed(*matched.next) ? 2 : kFewestOnHost)) {
    estimate.low = std::min(*estimate.low, 1.0);
  }
  if (std::abs(days.drift) > std::max(threshold, 0.01)) {
    estimate.detail =
        fmt::format("allows for its control's {:+.1f}%", 100 * std::expm1(days.drift));
  }
  return estimate;
}

}  // namespace

bool share_controls(const results::Run& base, const results::Run& next) {
  const std::string version = results::context_value(base.context, kControlVersionKey);
  return !version.empty() && version == results::context_value(next.context, kControlVersionKey);
}

double baseline_error(const Case& measured, const Metric& metric, const Crowding& crowding) {
  const auto ways = adjust(measured, measured, metric, crowding);
  if (ways.empty() || ways[0].base.size < 2) return std::numeric_limits<double>::infinity();
  return std::sqrt(ways[0].base.spread.variance / ways[0].base.size);
}

std::vector<Estimate> estimate_controlled(std::span<const Matched> cases, double alpha) {
  Crowding crowding;
  for (const auto side : {&Matched::base, &Matched::next}) {
    std::vector<const Case*> day(cases.size());
    std::ranges::transform(cases, day.begin(), side);
    crowding.learn(day);
  }
  std::vector<std::vector<Adjusted>> ways;
  std::vector<stats::Spread> spreads;
  for (const Matched& matched : cases) {
    ways.push_back(adjust(*matched.base, *matched.next, matched.settings.metric, crowding));
    spreads.push_back(ways.back().empty() ? stats::Spread{} : ways.back().front().pooled());
  }
  spreads = moderate_by_kind(cases, spreads);

  std::vector<Estimate> estimates;
  estimates.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    estimates.push_back(ways[i].empty() ? no_usable_sample(cases[i])
                                        : estimate_case(ways[i], cases[i], spreads[i], alpha));
  }
  return estimates;
}

}  // namespace flopgate::judge
