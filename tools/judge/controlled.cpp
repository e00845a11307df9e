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

// No control shares a case's bottleneck exactly. A claim of change must survive the case having
// moved by this much more than its control did.
constexpr double kMismatch = 0.25;

struct Side {
  std::vector<const Sample*> samples;
  std::vector<double> log_costs;
};

Side usable(const Case& measured, const Metric& metric) {
  Side side;
  for (const Sample& sample : measured.samples) {
    const auto cost = metric.cost(measured, sample);
    if (!cost || is_throttled(sample)) continue;
    side.samples.push_back(&sample);
    side.log_costs.push_back(std::log(*cost));
  }
  return side;
}

/// A case's two sides as one control sees them. The control "" is none at all.
struct View {
  std::string control;
  stats::Trimmed base;
  stats::Trimmed next;
  /// The log ratio of the control's own time: how much slower the machine has become.
  double drift = 0;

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
    (side == &base ? view.base : view.next) = stats::trimmed_mean(std::move(relative));
    view.drift += (side == &base ? -1 : 1) * stats::trimmed_mean(std::move(own)).centre;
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
  if (!views.empty() && views.front().control == kControl) return views;

  // The benchmark brought no control, so its bottleneck is unknown, and may be one that no control
  // shares. The middle drift stands for the machine, unless the case plainly follows another.
  std::ranges::sort(views, {}, &View::drift);
  if (!views.empty()) std::swap(views.front(), views[(views.size() - 1) / 2]);
  views.push_back(*view_through("", base, next));
  const auto closest =
      std::ranges::min_element(views, {}, [](const View& v) { return v.pooled().variance; });
  if (2 * closest->pooled().variance < views.front().pooled().variance) {
    std::iter_swap(views.begin(), closest);
  }
  return views;
}

Estimate estimate_case(const std::vector<View>& views, stats::Spread spread, double alpha,
                       double threshold) {
  const View& trusted = views.front();
  // Either day may have been the noisier one, and a few processes cannot show that it was not.
  const auto variance_of = [&](const stats::Trimmed& side) {
    return std::max(spread.variance, side.spread.variance) / side.size;
  };
  const double error = std::sqrt(variance_of(trusted.base) + variance_of(trusted.next));
  Estimate estimate = sequential_interval(
      {trusted.next.centre - trusted.base.centre, error, spread.freedom}, alpha, threshold);
  if (!estimate.low) return estimate;

  double most = trusted.drift;
  double least = trusted.drift;
  for (const View& view : views) {
    most = std::max(most, view.drift + kMismatch * std::abs(view.drift));
    least = std::min(least, view.drift - kMismatch * std::abs(view.drift));
  }
  *estimate.low *= std::exp(trusted.drift - most);
  if (*estimate.ratio < 1 / (1 + threshold)) *estimate.high *= std::exp(trusted.drift - least);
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
  spreads = moderate_by_kind(cases, spreads);

  std::vector<Estimate> estimates;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    estimates.push_back(
        views[i].empty() ? no_usable_sample(cases[i])
                         : estimate_case(views[i], spreads[i], alpha, cases[i].settings.threshold));
  }
  return estimates;
}

}  // namespace flopgate::judge
