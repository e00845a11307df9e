#pragma once
// What happened to one series of positive values: steps, slow creep, or nothing.

#include <cstddef>
#include <span>
#include <vector>

namespace flopgate::history {

struct Change {
  /// A jump is a step at the very end, in too few runs to be told from bad luck.
  enum Kind { step, creep, jump };
  Kind kind = step;
  /// The first point at the new level; of a creep, its last point.
  std::size_t at = 0;
  /// The change lies after point `from`, and no later than point `to`: at 95%, for a step.
  std::size_t from = 0;
  std::size_t to = 0;
  double before = 0;
  double after = 0;

  [[nodiscard]] double ratio() const { return after / before; }
};

struct Trend {
  /// In order.
  std::vector<Change> changes;
  /// The corners of the fitted line, as a point's index and the value there.
  std::vector<std::pair<std::size_t, double>> fit;
  /// The typical relative error of one point.
  double noise = 0;
};

/// Changes beyond the threshold and the series' own noise. `values` is not empty.
Trend find_trend(std::span<const double> values, double threshold);

/// For counts, which have no noise: every change is a step. They may be zero.
Trend exact_trend(std::span<const double> values);

}  // namespace flopgate::history
