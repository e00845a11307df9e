#pragma once
// Where a sample of processes lies, in ways that a burst of load does not move, and how surely.

#include <span>
#include <vector>

namespace flopgate::stats {

struct Spread {
  /// Divided by the sample's size, this is the variance of its centre.
  double variance = 0;
  double freedom = 0;
};

struct Centre {
  double value = 0;
  Spread spread;
  double size = 0;
};

/// The mean without the outer fifth on each side, with its error after Tukey,
/// McLaughlin and Yuen. Takes at least one value; fewer than seven are not trimmed.
Centre trimmed_mean(std::vector<double> values);

/// The largest k for which the k-th smallest of `size` values (up to 1000) exceeds the true median
/// with a chance of at most `risk` (under one half); 0 when there is none.
std::size_t median_bound_rank(std::size_t size, double risk);

/// Lets the cases of a suite lend each other what they know of the noise. A few processes say
/// little about one case's variance, and one that is small by luck would raise a false alarm, so
/// each is drawn up towards the suite's mean, never down. In return it gains degrees of freedom.
std::vector<Spread> moderate(std::span<const Spread> spreads);

}  // namespace flopgate::stats
