#pragma once
// Takes the machine's part out of a change between two days. All values are logarithms.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tools/judge/policy.hpp"
#include "tools/stats/centre.hpp"

namespace flopgate::judge {

/// Those of one day's processes of a case that are usable and `wanted`.
struct Readings {
  Readings(const results::Case& measured, const Metric& metric,
           const std::function<bool(const results::Sample&)>& wanted);

  std::vector<double> costs;
  /// The controls that every process has, by their counters' names.
  std::map<std::string, std::vector<double>> controls;
};

/// The two days' costs, relative to the controls.
struct Adjusted {
  stats::Centre base;
  stats::Centre next;
  /// How much slower the machine alone has made the case.
  double drift = 0;
  /// The variance of `drift` that comes from not knowing how the case follows its controls.
  double drift_variance = 0;
  /// How far the machine's true part may lie above and below `drift`. These errors are the same in
  /// every process, so more processes hardly shrink them.
  double above = 0;
  double below = 0;
  /// No slowdown beyond this is proven.
  double most_proven = 0;

  [[nodiscard]] stats::Spread pooled() const;
};

/// No control shares a case's bottleneck exactly: this share of a drift may be wrong.
inline constexpr double kMismatch = 0.25;

// Each side has at least one process.
Adjusted adjust_on_host(const Readings& base, const Readings& next);
Adjusted adjust_on_device(const Readings& base, const Readings& next);

}  // namespace flopgate::judge
