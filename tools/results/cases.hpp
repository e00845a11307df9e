#pragma once
// Turns Google Benchmark's rows into cases: repetitions together, aggregates set aside.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// An entry of "benchmarks". Numbers that a version does not write stay at -1.
struct Row {
  std::string name;
  std::string run_name;
  std::string run_type;
  std::string aggregate_name;
  std::string time_unit;
  std::string label;
  std::string message;
  Status status = Status::measured;
  std::int64_t family = -1;
  std::int64_t instance = -1;
  std::int64_t repetitions = -1;
  std::int64_t repetition_index = -1;
  std::int64_t threads = -1;
  std::int64_t iterations = -1;
  std::int64_t process = -1;
  /// In `time_unit`; NaN when present but no number.
  std::optional<double> real_time;
  std::optional<double> cpu_time;
  std::map<std::string, double> counters;
};

class CaseBuilder {
 public:
  explicit CaseBuilder(std::string source) : source_(std::move(source)) {}

  void add(Row row);
  /// The cases in order of first appearance.
  std::vector<Case> finish();

 private:
  struct Draft {
    Case result;
    std::pair<std::int64_t, std::int64_t> registration;
    int rows = 0;
    bool has_aggregates = false;
    /// By process: what stands in for repetitions that the file leaves out.
    std::map<int, std::map<std::string, Sample>> aggregates;
  };

  void place(Row row);
  Draft& draft_for(const Row& row);
  std::optional<Sample> sample_of(Row& row, Case& owner) const;

  std::string source_;
  std::vector<Draft> drafts_;
  /// The latest draft of each name and registration.
  std::unordered_map<std::string, std::size_t> latest_;
  /// Rows without a run_type, whose kind only the rows around them can tell.
  std::vector<Row> untyped_;
};

/// Sets each case's `occurrence` from the order of the list.
void number_occurrences(std::vector<Case>& cases);

/// Moves a case to its other clock. False, and no change, unless every sample has one.
bool switch_clock(Case& c);

}  // namespace flopgate::results
