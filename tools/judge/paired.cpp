#include "tools/judge/paired.hpp"

#include <algorithm>
#include <cmath>

#include "tools/judge/sequential.hpp"
#include "tools/stats/centre.hpp"

namespace flopgate::judge {
namespace {

std::vector<double> log_ratios(const Matched& matched) {
  const auto& base = matched.base->samples;
  const auto& next = matched.next->samples;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < std::min(base.size(), next.size()); ++i) {
    const auto before = matched.settings.metric.cost(*matched.base, base[i]);
    const auto after = matched.settings.metric.cost(*matched.next, next[i]);
    if (before && after && !is_throttled(base[i]) && !is_throttled(next[i])) {
      ratios.push_back(std::log(*after / *before));
    }
  }
  return ratios;
}

}  // namespace

bool are_paired(const results::Run& base, const results::Run& next) {
  const std::string token = results::context_value(base.context, kPairingKey);
  return !token.empty() && token == results::context_value(next.context, kPairingKey);
}

std::vector<Estimate> estimate_paired(std::span<const Matched> cases, double alpha) {
  std::vector<stats::Centre> summaries;
  std::vector<stats::Spread> spreads;
  std::vector<std::optional<Estimate>> medians;
  for (const Matched& matched : cases) {
    auto ratios = log_ratios(matched);
    medians.push_back(sequential_median(ratios, alpha, matched.settings.threshold));
    summaries.push_back(ratios.empty() ? stats::Centre{} : stats::trimmed_mean(std::move(ratios)));
    spreads.push_back(summaries.back().spread);
  }
  spreads = moderate_by_kind(cases, spreads);

  std::vector<Estimate> estimates;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const stats::Centre& own = summaries[i];
    estimates.push_back(
        medians[i]      ? *medians[i]
        : own.size == 0 ? no_usable_sample(cases[i])
                        : sequential_interval({own.value, std::sqrt(spreads[i].variance / own.size),
                                               spreads[i].freedom},
                                              alpha, cases[i].settings.threshold));
  }
  return estimates;
}

}  // namespace flopgate::judge
