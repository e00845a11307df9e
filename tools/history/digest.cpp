#include "tools/history/digest.hpp"

#include <unordered_map>

#include "tools/judge/counts.hpp"
#include "tools/judge/match.hpp"
#include "tools/results/threads.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::history {
namespace {

/// False when the case has no positive value.
bool measure(const results::Case& c, const std::string& control, Point& point) {
  const judge::Metric& metric = point.settings.metric;
  std::vector<double> values;
  std::vector<double> ratios;
  for (const results::Sample& sample : c.samples) {
    if (!metric.cost(c, sample)) continue;
    values.push_back(*metric.value(c, sample));
    const auto beside = sample.counters.find(control);
    if (metric.is_time() && beside != sample.counters.end() && beside->second > 0) {
      ratios.push_back(values.back() / beside->second);
    }
  }
  if (values.empty()) return false;
  point.value = stats::median(std::move(values));
  if (!ratios.empty()) point.over_control = stats::median(std::move(ratios));
  return true;
}

}  // namespace

Digest digest(results::Run run, const judge::Policy& policy, const judge::Pattern& filter) {
  results::undivide_thread_times(run);
  const auto context = std::make_shared<const results::Context>(run.context);
  const std::string control = results::context_value(run.context, "flopgate_controls");
  Digest result;
  result.points.reserve(run.cases.size());
  std::unordered_map<std::string, int> occurrences;
  for (const results::Case& c : run.cases) {
    Point point{.key = judge::case_key(c.name), .name = unique_name(c)};
    point.key += '\0' + std::to_string(occurrences[point.key]++) + '\0';
    if (!filter.matches(c.name)) continue;
    if (c.status == results::Status::failed) result.failures.push_back(point.name);
    if (c.status != results::Status::measured) continue;
    point.settings = judge::settings_for(policy, run, c.name);
    point.context = c.context ? c.context : context;
    if (judge::has_counts(c)) {
      point.exact = true;
      for (const auto& [counter, value] : c.samples.back().counters) {
        if (!counter.starts_with("count:")) continue;
        Point& count = result.points.emplace_back(point);
        count.key += counter;
        count.settings.metric = {counter};
        count.value = value;
      }
    } else if (measure(c, control, point)) {
      if (point.settings.metric.name.empty()) point.settings.metric.name = c.clock;
      point.key += point.settings.metric.name;
      result.points.push_back(std::move(point));
    }
  }
  return result;
}

}  // namespace flopgate::history
