#include "tools/report/measurement.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "tools/stats/summary.hpp"

namespace flopgate::report {

std::optional<double> Measurement::counter(const std::string& key) const {
  const auto found = counters.find(key);
  return found == counters.end() ? std::nullopt : std::optional(found->second);
}

const char* Measurement::status_name() const {
  return std::array{"measured", "failed", "skipped"}.at(static_cast<std::size_t>(status));
}

Measurement reduce(const results::Case& c) {
  Measurement out{.name = results::unique_name(c), .status = c.status, .message = c.message};
  if (c.status != results::Status::measured || c.samples.empty()) return out;
  out.message = c.label;
  std::vector<double> seconds;
  std::map<std::string, std::vector<double>> counters;
  for (const results::Sample& sample : c.samples) {
    out.repetitions += sample.repetitions;
    seconds.push_back(sample.seconds);
    for (const auto& [key, value] : sample.counters) counters[key].push_back(value);
  }
  constexpr std::string_view kCountPrefix = "count:";
  for (const auto& [key, values] : counters) {
    if (key.starts_with(kCountPrefix)) {
      out.counts[key.substr(kCountPrefix.size())] = stats::median(values);
    } else {
      out.counters[key] = key == kError ? std::ranges::max(values) : stats::median(values);
    }
  }
  if (!out.counts.empty()) {
    out.counters.erase(kFlops);
    out.counters.erase(kBytes);
    return out;
  }
  out.clock = c.clock;
  out.seconds = stats::median(seconds);
  const std::optional<double> deviation =
      seconds.size() > 1 ? stats::robust_deviation(seconds) : c.samples.front().stddev;
  if (deviation && *out.seconds > 0) out.spread = *deviation / *out.seconds;
  return out;
}

}  // namespace flopgate::report
