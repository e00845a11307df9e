#pragma once
// What a project asks of its gate: thresholds and metrics by name, and intended slowdowns.

#include <optional>
#include <string>
#include <vector>

#include "tools/judge/pattern.hpp"
#include "tools/results/run.hpp"

namespace flopgate::judge {

/// What is judged: "real_time", "cpu_time" or a counter. Empty means the case's own clock.
struct Metric {
  std::string name;
  bool higher_is_better = false;

  [[nodiscard]] bool is_time() const;
  /// The metric as the benchmark reported it; nothing when the sample lacks it.
  [[nodiscard]] std::optional<double> value(const results::Case& owner,
                                            const results::Sample& sample) const;
  /// The same, turned so that more is worse; nothing unless it is positive and finite.
  [[nodiscard]] std::optional<double> cost(const results::Case& owner,
                                           const results::Sample& sample) const;
};

/// Settings for the cases that match a pattern. A later rule overrides an earlier one.
struct Rule {
  Pattern pattern;
  std::optional<double> threshold;
  std::optional<Metric> metric;
  std::optional<bool> gated;
};

/// An intended slowdown of one case, named exactly.
struct Acceptance {
  std::string name;
  std::string reason;
  /// The largest slowdown that is accepted, as a fraction.
  std::optional<double> up_to;
};

struct Policy {
  double threshold = 0.05;
  Metric metric;
  std::vector<Rule> rules;
  std::vector<Acceptance> accepted;
};

struct Settings {
  double threshold = 0.05;
  Metric metric;
  bool gated = true;
};

/// The policy as it applies to one case. The peers and limits that `run` declares are not gated
/// unless a rule says so.
Settings settings_for(const Policy& policy, const results::Run& run, const std::string& name);

}  // namespace flopgate::judge
