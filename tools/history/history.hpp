#pragma once
// A folder of runs as one series for each case and machine, with its trend.

#include <filesystem>
#include <string>
#include <vector>

#include "tools/history/stamp.hpp"
#include "tools/history/trend.hpp"
#include "tools/judge/policy.hpp"

namespace flopgate::history {

struct Series {
  std::string name;
  /// Set only where the case ran on more than one.
  std::string machine;
  /// A clock or a counter.
  judge::Metric metric;
  bool gated = true;
  /// Whether each value was scaled by its control, to take out the machine's drift.
  bool controlled = false;
  /// For each point, its run's place in `History::runs`. A trend's indices count points.
  std::vector<std::size_t> runs;
  std::vector<double> values;
  Trend trend;

  [[nodiscard]] bool is_worse(const Change& change) const {
    return (change.after > change.before) != metric.higher_is_better;
  }
};

struct History {
  std::string source;
  double threshold = 0.05;
  Order ordered_by = Order::name;
  /// Oldest first.
  std::vector<Stamp> runs;
  std::vector<Series> series;
  std::vector<std::string> notes;
};

struct Options {
  judge::Policy policy;
  judge::Pattern filter{""};
  Order order = Order::automatic;
  std::filesystem::path repository = ".";
  bool allow_different_machine = false;
};

/// A file that cannot be read gets a note: one crashed night must not end a history.
History load_history(const std::filesystem::path& folder, const Options& options);

}  // namespace flopgate::history
