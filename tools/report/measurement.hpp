#pragma once
// A case reduced to one value of each quantity: the median of its repetitions.

#include <map>
#include <optional>
#include <string>

#include "tools/results/run.hpp"

namespace flopgate::report {

inline constexpr const char* kFlops = "FLOP/s";
inline constexpr const char* kBytes = "bytes_per_second";
inline constexpr const char* kError = "error";

struct Measurement {
  std::string name;
  results::Status status = results::Status::measured;
  /// Why it failed or was skipped; else the case's label.
  std::string message;
  std::string clock;
  int repetitions = 0;
  /// Absent beside exact counts: an emulator's time and rates say nothing about the device.
  std::optional<double> seconds;
  /// The deviation of the repetitions, as a share of `seconds`.
  std::optional<double> spread;
  /// Medians, but for `error`, which is the worst.
  std::map<std::string, double> counters;
  /// The `count:` counters, without that prefix.
  std::map<std::string, double> counts;

  [[nodiscard]] std::optional<double> counter(const std::string& key) const;
  /// "measured", "failed" or "skipped".
  [[nodiscard]] const char* status_name() const;
};

Measurement reduce(const results::Case& c);

}  // namespace flopgate::report
