#include "tools/judge/controlled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tools/judge/sequential.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::judge {
namespace {

using results::Case;
using results::Sample;

struct Side {
  bool on_host = true;
  std::vector<const Sample*> samples;
  std::vector<double> log_costs;
};

Side usable(const Case& measured, const Metric& metric) {
  Side side{.on_host = !is_device_timed(measured)};
  for (const Sample& sample : measured.samples) {
    const auto cost = metric.cost(measured, sample);
    if (!cost || is_throttled(sample)) continue;
    side.samples.push_back(&sample);
    side.log_costs.push_back(std::log(*cost));
  }
  return side;
}

// A host's noise only adds time, and may do so for most of a day; a device's is symmetric.
stats::Centre centre_of(const Side& side, const std::vector<double>& values) {
  return side.on_host ? stats::lower_quintile(values) : stats::trimmed_mean(values);
}

/// A case's two sides as one control sees them. The control "" is none at all.
struct View {
  std::string control;
  stats::Centre base;
  stats::Centre next;
  /// The new side's fastest process.
  double best = 0;
  /// The log ratio of the control's own time: how much slower the machine has become.
  double drift = 0;
  double drift_variance = 0;

  [[nodiscard]] stats::Spread pooled() const {
    const double freedom = base.spread.freedom + next.spread.freedom;
    const double squares =
        base.spread.freedom * base.spread.variance + next.spread.freedom * next.spread.variance;
    return {freedom > 0 ? squares / freedom : 0, freedom};
  }
};

std::optional<View> view_through(const std::string& control, const Side& base, const Side& next) {
  View view{control};
  for (const Side* side : {&base, &next}) {
    std::vector<double> relative = side->log_costs;
    std::vector<double> own(relative.size());
    for (std::size_t i = 0; i < relative.size() && !control.empty(); ++i) {
      const auto seconds = side->samples[i]->counters.find(control);
      if (seconds == side->samples[i]->counters.end() || seconds->second <= 0) return std::nullopt;
      own[i] = std::log(seconds->second);
      relative[i] -= own[i];
    }
    (side == &base ? view.base : view.next) = centre_of(*side, relative);
    const stats::Centre level = centre_of(*side, own);
    view.drift += side == &base ? -level.value : level.value;
    view.drift_variance = std::max(view.drift_variance, level.spread.variance);
    view.best = std::ranges::min(relative);
  }
  return view;
}

/// Every explanation of the machine's part in a change, the most trusted first.
std::vector<View> views_of(const Side& base, const Side& next) {
  std::vector<View> views;
  for (const auto& [name, seconds] : base.samples.front()->counters) {
    if (!name.starts_with(kControl)) continue;
    if (auto view = view_through(name, base, next)) views.push_back(std::move(*view));
  }
  if (!base.on_host && !views.empty()) {
    // A device mostly runs as it did before, and more steadily than a brief control can tell. Until
    // the control has clearly moved, dividing by it would only add its noise.
    if (std::abs(views[0].drift) <= 3 * std::sqrt(views[0].drift_variance)) {
      views.insert(views.begin(), *view_through("", base, next));
    }
  } else if (views.empty() || views.front().control != kControl) {
    // The benchmark brought no control, so its bottleneck is unknown, and may be one that no
    // control shares. The middle drift stands for the machine.
    std::ranges::sort(views, {}, &View::drift);
    if (!views.empty()) std::swap(views.front(), views[(views.size() - 1) / 2]);
    views.push_back(*view_through("", base, next));
  }
  // A case that plainly follows another control from process to process shares its bottleneck.
  const auto closest =
      std::ranges::min_element(views, {}, [](const View& v) { return v.pooled().variance; });
  if (2 * closest->pooled().variance < views.front().pooled().variance) {
    std::iter_swap(views.begin(), closest);
  }
  return views;
}

/// How much more than the trusted control the machine alone may have slowed the case (`sign` 1) or
/// sped it up (-1). This error is the same in every process, so more of them do not shrink it.
double allowance(const std::vector<View>& views, double sign) {
  // No control shares a case's bottleneck exactly.
  constexpr double kMismatch = 0.25;
  // A control that leaves this many times the variance unexplained is not one the case follows.
  constexpr double kUnrelated = 6;
  const View& trusted = views.front();
  double most = sign * trusted.drift;
  for (const View& view : views) {
    if (view.pooled().variance > kUnrelated * trusted.pooled().variance) continue;
    most = std::max(most, sign * view.drift + kMismatch * std::abs(view.drift));
  }
  // A busy sibling thread slows `issue` and spares `chain`. Dense code loses twice what `issue`
  // does.
  const auto issue = std::ranges::find(views, fmt::format("{}:issue", kControl), &View::control);
  const auto chain = std::ranges::find(views, fmt::format("{}:chain", kControl), &View::control);
  const bool senses_sibling = issue != views.end() && chain != views.end();
  const double crowding = senses_sibling ? std::max(0.0, sign * (issue->drift - chain->drift)) : 0;
  return most - sign * trusted.drift + crowding;
}

Estimate estimate_case(const std::vector<View>& views, const Matched& matched, stats::Spread spread,
                       double alpha) {
  const double threshold = matched.settings.threshold;
  const View& trusted = views.front();
  // Either day may have been the noisier one, and a few processes cannot show that it was not.
  const auto variance_of = [&](const stats::Centre& side) {
    return std::max(spread.variance, side.spread.variance) / side.size;
  };
  const double error = std::sqrt(variance_of(trusted.base) + variance_of(trusted.next));
  Estimate estimate = sequential_interval(
      {trusted.next.value - trusted.base.value, error, spread.freedom}, alpha, threshold);
  if (!estimate.low) return estimate;

  const bool on_host = !is_device_timed(*matched.next);
  // A case that scatters between processes also wanders between days, by something like half as
  // much; and it is not slower if even one process ran as fast as the baseline's.
  const double wander = on_host ? std::sqrt(trusted.pooled().variance) / 3 : 0;
  if (on_host) estimate.low = std::min(*estimate.low, std::exp(trusted.best - trusted.base.value));
  *estimate.low *= std::exp(-allowance(views, 1) - wander);
  if (*estimate.ratio < 1 / (1 + threshold))
    *estimate.high *= std::exp(allowance(views, -1) + wander);
  // However short the budget, nothing is blamed that was not measured again.
  if (trusted.next.size < (on_host ? 6 : 2)) estimate.low = std::min(*estimate.low, 1.0);
  if (std::abs(trusted.drift) > std::max(threshold, 0.01)) {
    estimate.detail =
        fmt::format("allows for its control's {:+.1f}%", 100 * std::expm1(trusted.drift));
  }
  return estimate;
}

}  // namespace

bool share_controls(const results::Run& base, const results::Run& next) {
  const std::string version = results::context_value(base.context, kControlVersionKey);
  return !version.empty() && version == results::context_value(next.context, kControlVersionKey);
}

double baseline_error(const Case& measured, const Metric& metric) {
  const Side side = usable(measured, metric);
  if (side.samples.size() < 2) return std::numeric_limits<double>::infinity();
  const View view = views_of(side, side).front();
  return std::sqrt(view.base.spread.variance / view.base.size);
}

std::vector<Estimate> estimate_controlled(std::span<const Matched> cases, double alpha) {
  std::vector<std::vector<View>> views;
  std::vector<stats::Spread> spreads;
  for (const Matched& matched : cases) {
    const Side base = usable(*matched.base, matched.settings.metric);
    const Side next = usable(*matched.next, matched.settings.metric);
    const bool empty = base.samples.empty() || next.samples.empty();
    views.push_back(empty ? std::vector<View>() : views_of(base, next));
    spreads.push_back(empty ? stats::Spread{} : views.back().front().pooled());
  }
  // A host case's baseline has processes enough to speak for itself.
  const auto moderated = moderate_by_kind(cases, spreads);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (is_device_timed(*cases[i].next) || spreads[i].freedom < 6) spreads[i] = moderated[i];
  }

  std::vector<Estimate> estimates;
  estimates.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    estimates.push_back(views[i].empty() ? no_usable_sample(cases[i])
                                         : estimate_case(views[i], cases[i], spreads[i], alpha));
  }
  return estimates;
}

}  // namespace flopgate::judge
