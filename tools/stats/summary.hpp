#pragma once
// Summaries of a sample. None of them takes an empty one.

#include <span>
#include <vector>

namespace flopgate::stats {

double mean(std::span<const double> values);

/// The unbiased variance; 0 for a single value.
double variance(std::span<const double> values);

/// The value below which lies the share `p` of the sample, interpolated between neighbours.
double quantile(std::vector<double> values, double p);

double median(std::vector<double> values);

/// The median absolute deviation, scaled to equal the standard deviation of normal data.
double robust_deviation(std::vector<double> values);

}  // namespace flopgate::stats
