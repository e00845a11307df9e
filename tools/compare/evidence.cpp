#include "tools/compare/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/judge/controlled.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::compare {
namespace {

/// The range of the middle 80%, scaled to a normal deviation at this sample size. It sees a
/// process that switches between two speeds, as a median deviation does not, but not one outlier.
double spread_of(const std::vector<double>& logs) {
  const auto n = static_cast<double>(logs.size());
  return (stats::quantile(logs, 0.9) - stats::quantile(logs, 0.1)) / (2.56 * (n - 1) / (n + 0.9));
}

std::vector<double> without(std::vector<double> sorted, double value) {
  sorted.erase(std::ranges::lower_bound(sorted, value));
  return sorted;
}

std::optional<double> scatter_of(std::vector<double> changes, double own, double gross) {
  // With few cases the median may itself be gross, so the case at hand picks the reference.
  const double median = stats::median(changes);
  const auto near = [&](double to) {
    return std::ranges::count_if(changes, [&](double c) { return std::abs(c - to) <= gross; });
  };
  const double reference = near(median) > 0 ? median : own;
  std::erase_if(changes, [&](double c) { return std::abs(c - reference) > gross; });
  if (changes.empty()) return std::nullopt;
  return stats::robust_deviation(std::move(changes));
}

}  // namespace

std::optional<Level> level_of(const results::Case& c, const judge::Metric& metric) {
  std::map<int, std::vector<double>> by_process;
  std::vector<double> all;
  std::vector<double> spreads;
  std::vector<double> controls;
  double repetitions = 0;
  bool aggregated = false;
  for (const results::Sample& sample : c.samples) {
    const std::optional<double> cost = metric.cost(c, sample);
    if (!cost) continue;
    by_process[sample.process].push_back(all.emplace_back(std::log(*cost)));
    const auto control = sample.counters.find(judge::kControl);
    if (metric.is_time() && control != sample.counters.end() && control->second > 0) {
      controls.push_back(std::log(control->second));
    }
    repetitions += sample.repetitions;
    aggregated |= sample.repetitions > 1;
    if (sample.stddev && sample.seconds > 0) {
      // Thousands of samples are single launches, not repetitions that each average many.
      const double batch = std::max(1.0, sample.repetitions / 100.0);
      spreads.push_back(*sample.stddev / sample.seconds / std::sqrt(batch));
    }
  }
  if (all.empty()) return std::nullopt;

  Level level{.repetitions = std::min(100.0, repetitions / static_cast<double>(by_process.size()))};
  for (const auto& [process, logs] : by_process) {
    level.processes.push_back(stats::median(logs));
    if (logs.size() > 1) spreads.push_back(spread_of(logs));
  }
  level.centre = stats::median(level.processes);
  level.ceiling = std::ranges::max(all);
  if (!aggregated && all.size() > 1) {
    level.floor = stats::quantile(all, 0.1);
    level.dip = *level.floor - std::ranges::min(all);
  }
  if (!controls.empty()) level.control = stats::median(std::move(controls));
  if (!spreads.empty()) level.spread = stats::median(spreads);
  level.spreads = std::move(spreads);
  return level;
}

Suite::Suite(std::vector<double> changes, double gross)
    : changes_(std::move(changes)), gross_(gross) {
  std::ranges::sort(changes_);
  if (!is_large()) return;
  shift_ = stats::median(changes_);
  scatter_ = scatter_of(changes_, shift_, gross_);
}

double Suite::shift(double change) const {
  if (is_large()) return shift_;
  return others() == 0 ? change : stats::median(without(changes_, change));
}

std::optional<double> Suite::scatter(double change, std::size_t least) const {
  if (others() < std::max<std::size_t>(least, 1)) return std::nullopt;
  if (is_large()) return scatter_;
  return scatter_of(without(changes_, change), change, gross_);
}

double Suite::farthest(double change) const {
  const double centre = shift(change);
  auto first = std::ranges::lower_bound(changes_, centre - gross_);
  auto last = std::ranges::upper_bound(changes_, centre + gross_);
  if (first < last && *first == change) {
    ++first;
  } else if (first < last && last[-1] == change) {
    --last;
  }
  return first < last ? std::max(centre - *first, last[-1] - centre) : 0;
}

double Suite::worst_lag(double change) const {
  if (others() == 0) return 0;
  return changes_[changes_.size() - (changes_.back() == change ? 2 : 1)] - shift(change);
}

double Suite::tail(double alpha) const {
  if (!is_large()) return 0;
  // An exponential tail through the case that a twentieth of the suite is faster than.
  const std::size_t rank = changes_.size() / 20 + 1;
  const double distance = std::max(0.0, std::min(shift_, 0.0) - changes_[rank]);
  const double share = static_cast<double>(rank + 1) / static_cast<double>(changes_.size());
  return distance * std::log(2 * alpha) / std::log(2 * share);
}

}  // namespace flopgate::compare
