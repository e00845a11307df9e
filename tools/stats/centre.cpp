#include "tools/stats/centre.hpp"

#include <algorithm>
#include <cmath>

#include "tools/stats/summary.hpp"

namespace flopgate::stats {

Centre trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t cut = values.size() < 2 ? 0 : (values.size() - 2) / 5;
  const auto kept = std::span(values).subspan(cut, values.size() - 2 * cut);
  const auto n = static_cast<double>(values.size());
  const auto h = static_cast<double>(kept.size());
  Centre result{.value = mean(kept), .size = n};
  if (kept.size() < 2) return result;
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  result.spread = {variance(values) * n * (n - 1) / (h * (h - 1)), h - 1};
  return result;
}

std::size_t median_bound_rank(std::size_t size, double risk) {
  // The number of values under the median is binomial, whatever their distribution.
  double term = std::pow(0.5, size);
  double tail = term;
  std::size_t rank = 0;
  while (tail <= risk) {
    term *= static_cast<double>(size - rank) / static_cast<double>(rank + 1);
    tail += term;
    ++rank;
  }
  return rank;
}

std::vector<Spread> moderate(std::span<const Spread> spreads) {
  constexpr double kMostBorrowed = 4;
  // With this much freedom a case knows its own noise, and the suite's would only blur it.
  constexpr double kEnough = 8;
  double variances = 0;
  double freedom = 0;
  double lenders = 0;
  for (const Spread& spread : spreads) {
    variances += spread.variance;
    freedom += spread.freedom;
    lenders += spread.freedom > 0 ? 1 : 0;
  }
  std::vector<Spread> moderated(spreads.begin(), spreads.end());
  for (Spread& own : moderated) {
    if (own.freedom == 0 || own.freedom >= kEnough) continue;
    // Cases that ran in the same processes share some of their noise, so they count for half.
    const double borrowed =
        std::min({kMostBorrowed, kEnough - own.freedom, (freedom - own.freedom) / 2});
    const double blend =
        (own.freedom * own.variance + borrowed * variances / lenders) / (own.freedom + borrowed);
    own = {std::max(own.variance, blend), own.freedom + borrowed};
  }
  return moderated;
}

}  // namespace flopgate::stats
