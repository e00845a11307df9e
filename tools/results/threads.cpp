#include "tools/results/threads.hpp"

#include <algorithm>

#include "common/names.hpp"
#include "tools/results/text.hpp"

namespace flopgate::results {
namespace {

/// Undivided, a thread's real time cannot be far below its CPU time.
bool looks_divided(const Case& c) {
  if (c.threads == 1 || c.samples.empty() || !c.samples[0].other_seconds ||
      has_segment(c.name, kManualTime)) {
    return false;
  }
  const double own = c.samples[0].seconds;
  const double other = *c.samples[0].other_seconds;
  return c.clock == "cpu_time" ? other < 0.75 * own : own < 0.75 * other;
}

}  // namespace

bool divides_time_by_threads(const Run& run) {
  const std::string text = context_value(run.context, "library_version");
  if (text.empty()) return true;  // the field is from 1.8.4
  std::string_view version = text;
  if (version.starts_with('v')) version.remove_prefix(1);
  if (version.starts_with("1.") && !version.starts_with("1.8.5-")) {
    version.remove_prefix(2);
    if (const auto minor = parse_number<int>(version.substr(0, version.find('.'))))
      return *minor < 9;
  }
  // A build from a tarball says v0.0.0, and one from between the releases could be either.
  return std::ranges::any_of(run.cases, looks_divided);
}

bool undivide_thread_times(Run& run) {
  if (!divides_time_by_threads(run)) return false;
  bool changed = false;
  for (Case& c : run.cases) {
    if (c.threads == 1) continue;
    changed = true;
    for (Sample& sample : c.samples) {
      if (c.clock == "real_time") {
        sample.seconds *= c.threads;
        if (sample.stddev) *sample.stddev *= c.threads;
      } else if (sample.other_seconds) {
        *sample.other_seconds *= c.threads;
      }
    }
  }
  return changed;
}

}  // namespace flopgate::results
