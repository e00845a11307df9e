#include "tools/judge/sequential.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/names.hpp"
#include "tools/stats/distributions.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::judge {

namespace {

// Calling a case faster takes as much proof as calling it slower.
double upper_risk(double ratio, double alpha, double threshold) {
  return ratio < 1 / (1 + threshold) ? alpha : kMissRate;
}

}  // namespace

std::optional<Estimate> sequential_median(std::vector<double> log_ratios, double alpha,
                                          double threshold) {
  const std::size_t size = log_ratios.size();
  if (size < 27 || size > 1000) return std::nullopt;
  std::ranges::sort(log_ratios);
  const double ratio = std::exp(stats::median(log_ratios));
  const auto below = stats::median_bound_rank(size, alpha / kLooks.size());
  const auto above =
      stats::median_bound_rank(size, upper_risk(ratio, alpha, threshold) / kLooks.size());
  if (below == 0) return std::nullopt;
  return Estimate{ratio, std::exp(log_ratios[below - 1]), std::exp(log_ratios[size - above])};
}

Estimate sequential_interval(const LogRatio& ratio, double alpha, double threshold) {
  Estimate estimate{.ratio = std::exp(ratio.centre)};
  if (ratio.freedom <= 0) {
    estimate.detail = "one process gives no interval";
    return estimate;
  }
  const auto margin = [&](double risk) {
    // Samples that agree to the last digit of a coarse timer are not exact for all that.
    constexpr double kLeastError = 1e-4;
    constexpr double kWidest = 20;
    const double points = stats::student_tail_point(risk / kLooks.size(), ratio.freedom);
    return std::min(kWidest, points * std::max(ratio.error, kLeastError));
  };
  estimate.low = std::exp(ratio.centre - margin(alpha));
  estimate.high = std::exp(ratio.centre + margin(upper_risk(*estimate.ratio, alpha, threshold)));
  return estimate;
}

bool is_device_timed(const results::Case& measured) {
  return has_segment(measured.name, kManualTime);
}

bool is_throttled(const results::Sample& sample) {
  const auto share = sample.counters.find("throttled");
  return share != sample.counters.end() && share->second > 0;
}

Estimate no_usable_sample(const Matched& matched) {
  const bool throttled = std::ranges::any_of(matched.base->samples, is_throttled) ||
                         std::ranges::any_of(matched.next->samples, is_throttled);
  return {.detail = throttled
                        ? "the device was throttled each time: let it cool, or lock its clocks"
                        : "its metric is zero or negative, which gives no ratio"};
}

std::vector<stats::Spread> moderate_by_kind(std::span<const Matched> cases,
                                            std::vector<stats::Spread> spreads) {
  std::map<std::pair<bool, bool>, std::vector<std::size_t>> kinds;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    kinds[{is_device_timed(*cases[i].next), cases[i].settings.gated}].push_back(i);
  }
  for (const auto& [kind, members] : kinds) {
    std::vector<stats::Spread> own;
    for (const std::size_t i : members) own.push_back(spreads[i]);
    own = stats::moderate(own);
    for (std::size_t i = 0; i < members.size(); ++i) spreads[members[i]] = own[i];
  }
  return spreads;
}

std::size_t processes_wanted(const CaseVerdict& verdict, const results::Case& measured,
                             std::size_t fewest) {
  const Outcome outcome = verdict.outcome;
  const bool changed = outcome == Outcome::slower || outcome == Outcome::faster;
  if (!was_compared(verdict) || verdict.metric.starts_with("count:") ||
      verdict.base_samples.empty() || verdict.new_samples.empty()) {
    return 0;
  }
  const std::size_t made = measured.samples.size();
  const auto spoilt =
      static_cast<std::size_t>(std::ranges::count_if(measured.samples, is_throttled));
  // A GPU that throttles nearly every time will not stop for being asked again.
  if (made >= kLooks.back() || (made >= 6 && 4 * spoilt > 3 * made)) return 0;

  // On a host, a process can land in a slow mode (by its addresses, or its neighbours) and stay
  // there; a few in a row look tight, so no claim rests on a few.
  const bool device = is_device_timed(measured);
  std::size_t least = device ? fewest : 6;
  if (changed) least = device ? fewest + 1 : 12;
  if (!verdict.gated) least = device ? fewest : fewest - 1;
  if (made - spoilt < least) return least + spoilt;
  if (!verdict.gated) return 0;

  // A slowdown that may well lie under the threshold is worth another look.
  const bool marginal = outcome == Outcome::slower && *verdict.low < 1 + verdict.threshold / 2;
  if (outcome != Outcome::inconclusive && !marginal) return 0;
  return *std::ranges::upper_bound(kLooks, made);
}

}  // namespace flopgate::judge
