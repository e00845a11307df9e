#include "tools/report/limits.hpp"

#include "tools/report/json.hpp"

namespace flopgate::report {

bool Limit::bounds(const CaseName& name) const {
  return backend == name.backend && threads == setting(name.settings, "threads") &&
         (is_bandwidth || subject == name.type);
}

Limits::Limits(const results::Run& run)
    : prefix_(results::context_value(run.context, "flopgate_limits")),
      caches_(data_cache_sizes(results::context_value(run.context, "caches"))) {
  for (const results::Case& c : run.cases) {
    if (!names_limit(c.name)) continue;
    std::vector<std::string> parts = name_segments(c.name.substr(prefix_.size()));
    const Measurement m = reduce(c);
    const double rate = m.counter(kFlops).value_or(m.counter(kBytes).value_or(0));
    if (parts.size() < 3 || rate <= 0) continue;
    // Beside figures, "l2" reads as twelve.
    if (parts[2].size() == 2 && parts[2][0] == 'l') parts[2][0] = 'L';
    limits_.push_back(
        {parts[0], parts[1], parts[2], setting(c.name, "threads"), !m.counter(kFlops), rate});
  }
}

bool Limits::names_limit(const std::string& name) const {
  return !prefix_.empty() && name.starts_with(prefix_);
}

// A warm GPU case has no level: the file does not say how large that cache is.
std::string Limits::level_of(const CaseName& name, double bytes) const {
  const std::string cache = setting(name.settings, "cache");
  if (name.backend != "cpu") return cache == "warm" ? "" : "memory";
  if (cache == "cold") return "memory";
  for (const auto& [level, size] : caches_) {
    if (bytes <= size) return 'L' + std::to_string(level);
  }
  return caches_.empty() ? "" : "memory";
}

std::optional<Share> Limits::roof(const CaseName& name, const Measurement& m) const {
  const double flops = m.counter(kFlops).value_or(0);
  const double bytes = m.counter(kBytes).value_or(0);
  const std::string level = level_of(name, bytes * m.seconds.value_or(0));
  const Limit* peak = nullptr;
  Share nearest;
  for (const Limit& limit : limits_) {
    if (!limit.bounds(name)) continue;
    if (!limit.is_bandwidth) {
      if (peak == nullptr || limit.rate > peak->rate) peak = &limit;
    } else if (limit.subject == level && bytes / limit.rate > nearest.fraction) {
      nearest = {limit.label(), bytes / limit.rate};
    }
  }
  if (peak != nullptr && flops / peak->rate > nearest.fraction) {
    nearest = {peak->label(), flops / peak->rate};
  }
  return nearest.fraction > 0 ? std::optional(nearest) : std::nullopt;
}

}  // namespace flopgate::report
