#pragma once
// The one judge behind compare, check, ab and bisect. It matches cases, settles those that need no
// statistics (failed, skipped, added, removed, exact counts), asks an estimator for the ratio of
// the others, and turns intervals into outcomes and outcomes into a verdict.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/judge/policy.hpp"
#include "tools/judge/verdict.hpp"
#include "tools/results/run.hpp"

namespace flopgate::judge {

/// The chance that a suite of unchanged cases shows any as slower.
inline constexpr double kFalseAlarmRate = 0.01;

/// A case that both sides measured. Read its samples through `settings.metric.cost`.
struct Matched {
  const results::Case* base = nullptr;
  const results::Case* next = nullptr;
  Settings settings;
};

/// New cost over base cost. The bounds are absent when the samples give no interval.
struct Estimate {
  std::optional<double> ratio;
  std::optional<double> low;
  std::optional<double> high;
  /// Shown with the case, such as why it has no interval.
  std::string detail;
};

/// Gives one estimate for each case, in order. `alpha` is the chance that each case may have of a
/// lower bound above its true ratio: the suite's false alarm rate, shared among its gated cases.
using Estimator = std::function<std::vector<Estimate>(std::span<const Matched>, double alpha)>;

/// Commands differ in which absences fail the gate: in `check` a baseline case that did not run,
/// in `ab` a case that ran and is now skipped.
enum class Mode { compare, check, ab };

/// Fills in all of the verdict but `reproduce`. Both runs' notes are carried over.
Verdict judge(const results::Run& base, const results::Run& next, const Policy& policy, Mode mode,
              const Estimator& estimator);

/// slower, faster, same or inconclusive.
Outcome classify(const Estimate& estimate, double threshold);

/// Whether the outcome is one of those four.
bool was_compared(const CaseVerdict& c);

/// Sets `overall`, `reason` and `geomean` from the cases.
void conclude(Verdict& verdict, Mode mode);

/// 0 for pass, 1 for fail, 3 for cannot_judge.
int exit_code(const Verdict& verdict);

}  // namespace flopgate::judge
