#pragma once
// What a result file holds once read: times in seconds, repetitions grouped by case.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace flopgate::results {

enum class Status { measured, failed, skipped };

/// Google Benchmark's context, each value as text (as JSON where it is not a string).
using Context = std::map<std::string, std::string>;

struct Sample {
  /// Time of one iteration on the case's clock; finite and not negative.
  double seconds = 0;
  /// The process that measured it. Samples of one process are not independent.
  int process = 0;
  std::int64_t iterations = 0;
  /// Finite values only.
  std::map<std::string, double> counters;
  /// Time on the clock that is not the case's, where known.
  std::optional<double> other_seconds;
  /// Above 1 when the file held only aggregates: `seconds` is then the median or mean of this
  /// many repetitions, and `stddev` their spread in seconds.
  int repetitions = 1;
  std::optional<double> stddev;
};

struct Case {
  /// As the benchmark prints it, so that --benchmark_filter finds it.
  std::string name;
  Status status = Status::measured;
  /// Why it failed or was skipped.
  std::string message;
  std::string label;
  /// "real_time" or "cpu_time".
  std::string clock;
  /// Never empty in a measured case that was read from a file.
  std::vector<Sample> samples;
  /// How many earlier cases of the run have the same name.
  int occurrence = 0;
  /// The threads that Google Benchmark itself ran the case on.
  int threads = 1;
  /// Where it was measured, in a run that spans machines; else null, and the run's context holds.
  std::shared_ptr<const Context> context;
};

struct Run {
  /// The file or program that it came from.
  std::string source;
  Context context;
  std::vector<Case> cases;
  std::vector<std::string> notes;
};

/// A context value; empty when absent.
inline std::string context_value(const Context& context, const std::string& key) {
  const auto found = context.find(key);
  return found == context.end() ? std::string() : found->second;
}

inline const Context& context_of(const Run& run, const Case& c) {
  return c.context ? *c.context : run.context;
}

/// Unique within a run: the name, with " #2" on its second registration.
inline std::string unique_name(const Case& c) {
  return c.occurrence == 0 ? c.name : c.name + " #" + std::to_string(c.occurrence + 1);
}

}  // namespace flopgate::results
