#include "tools/judge/crowding.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "tools/judge/controlled.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::judge {
namespace {

std::optional<double> issue_over_chain(const results::Sample& sample) {
  const auto issue = sample.counters.find(kIssueControl);
  const auto chain = sample.counters.find(kChainControl);
  if (issue == sample.counters.end() || chain == sample.counters.end()) return std::nullopt;
  return chain->second > 0 ? std::optional(issue->second / chain->second) : std::nullopt;
}

}  // namespace

void Crowding::learn(std::span<const results::Case* const> cases) {
  constexpr double kTolerance = 0.015;
  std::vector<double> readings;
  for (const results::Case* c : cases) {
    for (const results::Sample& sample : c->samples) {
      if (const auto reading = issue_over_chain(sample)) readings.push_back(*reading);
    }
  }
  if (readings.empty()) return;
  // An interrupted `chain` reads too low, so the constant is not the very lowest reading.
  const double share = std::clamp(2 / static_cast<double>(readings.size()), 0.02, 0.5);
  limit_ = std::min(limit_, (1 + kTolerance) * stats::quantile(std::move(readings), share));
}

bool Crowding::is_crowded(const results::Sample& sample) const {
  return issue_over_chain(sample) > limit_;
}

Crowding crowding_in(const results::Run& run) {
  std::vector<const results::Case*> cases(run.cases.size());
  std::ranges::transform(run.cases, cases.begin(), [](const results::Case& c) { return &c; });
  Crowding crowding;
  crowding.learn(cases);
  return crowding;
}

}  // namespace flopgate::judge
