#pragma once
// What a result file holds once read: times in seconds, repetitions grouped by case.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace flopgate::results {

enum class Status { measured, failed, skipped };

struct Sample {
  /// Time of one iteration on the case's clock.
  double seconds = 0;
  /// The process that measured it. Samples of one process are not independent.
  int process = 0;
  std::int64_t iterations = 0;
  std::map<std::string, double> counters;
};

struct Case {
  std::string name;
  Status status = Status::measured;
  /// Why it failed or was skipped.
  std::string message;
  std::string label;
  /// "real_time" or "cpu_time".
  std::string clock;
  std::vector<Sample> samples;
};

struct Run {
  /// The file or program that it came from.
  std::string source;
  /// Google Benchmark's context, each value as text.
  std::map<std::string, std::string> context;
  std::vector<Case> cases;
  std::vector<std::string> notes;
};

}  // namespace flopgate::results
