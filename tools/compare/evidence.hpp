#pragma once
// What the samples of two runs show about their noise. All values are logarithms of a cost, so a
// difference of 0.01 is 1%.

#include <cstddef>
#include <optional>
#include <vector>

#include "tools/judge/judge.hpp"

namespace flopgate::compare {

/// One case on one side.
struct Level {
  /// Each process's median.
  std::vector<double> processes;
  double centre = 0;
  /// Of the fastest repetitions, which interference touches least. Aggregates give none.
  std::optional<double> floor;
  /// How far the very fastest lies below that. No interruption explains it: it is a second speed.
  double dip = 0;
  /// The slowest repetition.
  double ceiling = 0;
  /// The deviation between repetitions in each process that has several, and the median of those.
  std::vector<double> spreads;
  std::optional<double> spread;
  /// The time of the control that the benchmark ran beside it, if any.
  std::optional<double> control;
  /// Of one process.
  double repetitions = 1;
};

/// Nothing when no sample has a positive cost.
std::optional<Level> level_of(const results::Case& c, const judge::Metric& metric);

/// How the cases of a suite moved, as seen by one of them: its own change is no evidence of noise.
class Suite {
 public:
  Suite(std::vector<double> changes, double gross);

  [[nodiscard]] bool is_large() const { return changes_.size() >= 20; }
  [[nodiscard]] std::size_t others() const { return changes_.empty() ? 0 : changes_.size() - 1; }
  /// The other cases' median change; `change` itself when there are none.
  [[nodiscard]] double shift(double change) const;
  /// The other cases' deviation around their shift, gross changes aside. Needs `least` of them.
  [[nodiscard]] std::optional<double> scatter(double change, std::size_t least) const;
  /// The largest distance of another case from their shift, gross changes aside.
  [[nodiscard]] double farthest(double change) const;
  /// By how much the most slowed of the other cases exceeds their shift.
  [[nodiscard]] double worst_lag(double change) const;
  /// How far a case strays with chance `alpha`, going by those that got faster: noise is as likely
  /// to help as to hurt, and a regression cannot inflate that side. Zero in a small suite.
  [[nodiscard]] double tail(double alpha) const;

 private:
  std::vector<double> changes_;
  double gross_;
  /// In a large suite one case moves no median, so these serve all.
  double shift_ = 0;
  std::optional<double> scatter_;
};

}  // namespace flopgate::compare
