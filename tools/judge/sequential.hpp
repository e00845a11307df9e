#pragma once
// Early stopping that keeps its error rates. A case is looked at only after set numbers of
// processes, and each look gets an equal share of the risk, so an interval holds wherever the
// measurement stops.

#include <array>
#include <cstddef>

#include "tools/judge/judge.hpp"
#include "tools/stats/centre.hpp"

namespace flopgate::judge {

inline constexpr std::array<std::size_t, 14> kLooks = {2,  3,  4,  6,  9,   12,  18,
                                                       27, 40, 60, 90, 135, 200, 300};

/// The chance that a case's upper bound is under its true ratio. It needs no sharing among cases:
/// a slow case is missed only when its own bound is wrong.
inline constexpr double kMissRate = 0.05;

/// A log ratio with its standard error.
struct LogRatio {
  double centre = 0;
  double error = 0;
  double freedom = 0;
};

/// The interval at one of the looks. Without degrees of freedom there is none.
Estimate sequential_interval(const LogRatio& ratio, double alpha, double threshold);

/// The median with its exact bounds, once there are enough values for those to be of use. Unlike a
/// trimmed mean, it stays tight when a neighbour spoils half of the pairs.
std::optional<Estimate> sequential_median(std::vector<double> log_ratios, double alpha,
                                          double threshold);

/// Whether a device's own clock timed the case, out of reach of the host's load.
bool is_device_timed(const results::Case& measured);

bool is_throttled(const results::Sample& sample);

/// What can be said of a case whose samples were all throttled, or all zero.
Estimate no_usable_sample(const Matched& matched);

/// stats::moderate among cases of one kind: a host's noise says nothing of a device's, nor a
/// peer's of a gated case's.
std::vector<stats::Spread> moderate_by_kind(std::span<const Matched> cases,
                                            std::vector<stats::Spread> spreads);

/// How many processes the case should have had by its next look; 0 once it needs no more.
/// `fewest` is the earliest look that can give an interval.
std::size_t processes_wanted(const CaseVerdict& verdict, const results::Case& measured,
                             std::size_t fewest);

}  // namespace flopgate::judge
