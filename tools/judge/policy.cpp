#include "tools/judge/policy.hpp"

#include <cmath>

#include "common/names.hpp"

namespace flopgate::judge {
namespace {

// The bench declares peers by the third segment of their names, and limits by a prefix.
bool is_declared_ungated(const results::Run& run, const std::string& name) {
  const auto limits = run.context.find("flopgate_limits");
  if (limits != run.context.end() && !limits->second.empty() && name.starts_with(limits->second)) {
    return true;
  }
  return is_peer(run.context, name);
}

}  // namespace

bool Metric::is_time() const { return name.empty() || name == "real_time" || name == "cpu_time"; }

std::optional<double> Metric::value(const results::Case& owner,
                                    const results::Sample& sample) const {
  if (name.empty() || name == owner.clock) return sample.seconds;
  if (is_time()) return sample.other_seconds;
  const auto counter = sample.counters.find(name);
  if (counter == sample.counters.end()) return std::nullopt;
  return counter->second;
}

std::optional<double> Metric::cost(const results::Case& owner,
                                   const results::Sample& sample) const {
  const auto reported = value(owner, sample);
  if (!reported || !std::isfinite(*reported) || *reported <= 0) return std::nullopt;
  return higher_is_better ? 1 / *reported : *reported;
}

Settings settings_for(const Policy& policy, const results::Run& run, const std::string& name) {
  Settings settings{policy.threshold, policy.metric, !is_declared_ungated(run, name)};
  for (const Rule& rule : policy.rules) {
    if (!rule.pattern.matches(name)) continue;
    settings.threshold = rule.threshold.value_or(settings.threshold);
    settings.metric = rule.metric.value_or(settings.metric);
    settings.gated = rule.gated.value_or(settings.gated);
  }
  return settings;
}

}  // namespace flopgate::judge
