#include "tools/judge/counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace flopgate::judge {
namespace {

// The largest value of each count, so that no process can hide another's.
std::map<std::string, double> counts_of(const results::Case& measured) {
  std::map<std::string, double> counts;
  for (const auto& sample : measured.samples) {
    for (const auto& [name, value] : sample.counters) {
      if (name.starts_with("count:")) counts[name] = std::max(counts[name], value);
    }
  }
  return counts;
}

}  // namespace

bool has_counts(const results::Case& measured) {
  if (measured.samples.empty()) return false;
  const auto& counters = measured.samples.front().counters;
  const auto first = counters.lower_bound("count:");
  return first != counters.end() && first->first.starts_with("count:");
}

void judge_counts(const results::Case& base, const results::Case& next, CaseVerdict& verdict) {
  const auto after = counts_of(next);
  std::vector<std::string> changes;
  // Any growth outranks any saving; within a kind, the larger change does.
  const auto rank = [](double ratio) { return std::pair(ratio > 1, std::abs(std::log(ratio))); };
  double worst = 1;
  verdict.threshold = 0;
  for (const auto& [name, was] : counts_of(base)) {
    const auto now = after.find(name);
    if (now == after.end()) {
      verdict.outcome = Outcome::failed;
      verdict.detail = fmt::format("it no longer reports {}", name);
      return;
    }
    const bool changed = now->second != was;
    const double grown = was > 0 ? now->second / was : std::numeric_limits<double>::infinity();
    const double ratio = changed ? grown : 1;
    if (changed) changes.push_back(fmt::format("{} {} -> {}", name, was, now->second));
    if (!verdict.metric.starts_with("count:") || rank(ratio) > rank(worst)) {
      worst = ratio;
      verdict.metric = name;
      verdict.base_samples = {was};
      verdict.new_samples = {now->second};
    }
  }
  verdict.outcome = worst > 1 ? Outcome::slower : worst < 1 ? Outcome::faster : Outcome::same;
  if (std::isfinite(worst) && worst > 0) verdict.ratio = verdict.low = verdict.high = worst;
  verdict.detail = fmt::format("{}", fmt::join(changes, ", "));
}

}  // namespace flopgate::judge
