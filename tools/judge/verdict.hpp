#pragma once
// The outcome of compare, check, ab and bisect. Every report format renders this structure.

#include <optional>
#include <string>
#include <vector>

namespace flopgate::judge {

enum class Outcome { slower, faster, same, inconclusive, added, removed, failed, skipped };
enum class Overall { pass, fail, cannot_judge };

struct CaseVerdict {
  std::string name;
  Outcome outcome = Outcome::inconclusive;
  std::optional<double> base_seconds;
  std::optional<double> new_seconds;
  /// New over base, above 1 when worse, and its interval.
  std::optional<double> ratio;
  std::optional<double> low;
  std::optional<double> high;
  double threshold = 0.05;
  /// What was judged: "real_time", "cpu_time" or a counter's name.
  std::string metric;
  /// False for peers and limits, which are reported but never fail the gate.
  bool gated = true;
  /// Whether this case makes the whole verdict `fail`.
  bool fails_gate = false;
  /// The reason given for an intended slowdown.
  std::optional<std::string> accepted;
  /// A failure's message, a skip's reason, or what an inconclusive case could have shown.
  std::string detail;
  /// The metric's values on each side.
  std::vector<double> base_samples;
  std::vector<double> new_samples;
};

/// An edit to the gate's own settings or baselines, which a reviewer must see beside the verdict.
struct GateChange {
  std::string file;
  std::string what;
};

struct Verdict {
  Overall overall = Overall::cannot_judge;
  /// Why it failed or could not judge, and what to do next.
  std::string reason;
  std::string base_source;
  std::string new_source;
  double threshold = 0.05;
  /// Geometric mean of the matched, gated cases' ratios.
  std::optional<double> geomean;
  std::vector<CaseVerdict> cases;
  std::vector<std::string> notes;
  /// A shell command that reproduces a failure.
  std::string reproduce;
  std::vector<GateChange> gate_changes;
};

}  // namespace flopgate::judge
