#pragma once
// The trimmed mean and its error, after Tukey, McLaughlin and Yuen. A burst of load spoils a few
// processes badly and leaves the rest alone, so the outer fifth on each side is set aside.

#include <span>
#include <vector>

namespace flopgate::stats {

struct Spread {
  /// Divided by the sample's size, this is the variance of its centre.
  double variance = 0;
  double freedom = 0;
};

struct Trimmed {
  double centre = 0;
  Spread spread;
  double size = 0;
};

/// Takes at least one value. Fewer than seven are not trimmed.
Trimmed trimmed_mean(std::vector<double> values);

/// Lets the cases of a suite lend each other what they know of the noise. A few processes say
/// little about one case's variance, and one that is small by luck would raise a false alarm, so
/// each is drawn up towards the suite's mean, never down. In return it gains degrees of freedom.
std::vector<Spread> moderate(std::span<const Spread> spreads);

}  // namespace flopgate::stats
