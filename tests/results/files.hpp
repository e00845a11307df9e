#pragma once
// Result files as text, built from the few fields that a test cares about.

#include <fmt/format.h>

#include <string>
#include <vector>

namespace flopgate::testing {

/// A repetition that took `time` on both clocks. `more` is further fields, each after a comma.
inline std::string row(const std::string& name, double time, const std::string& more = "") {
  return fmt::format(
      R"({{"name": "{}", "run_type": "iteration", "real_time": {}, "cpu_time": {}{}}})", name, time,
      time, more);
}

inline std::string aggregate(const std::string& name, const std::string& kind, double time,
                             int repetitions = 10) {
  return fmt::format(R"({{"name": "{0}_{1}", "run_name": "{0}", "run_type": "aggregate", )"
                     R"("repetitions": {3}, "aggregate_name": "{1}", "iterations": {3}, )"
                     R"("real_time": {2}, "cpu_time": {2}, "time_unit": "ns"}})",
                     name, kind, time, repetitions);
}

/// Line 1 holds the context, and each row has a line of its own from line 3.
inline std::string file(const std::vector<std::string>& rows, const std::string& context = "") {
  return fmt::format("{{\"context\": {{{}}},\n\"benchmarks\": [\n{}\n]}}\n", context,
                     fmt::join(rows, ",\n"));
}

}  // namespace flopgate::testing
