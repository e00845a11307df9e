#include "tools/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/judge/counts.hpp"
#include "tools/judge/match.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::judge {
namespace {

using results::Case;
using results::Status;

std::vector<double> values_of(const Case* side, const Metric& metric) {
  std::vector<double> values;
  if (side == nullptr || side->status != Status::measured) return values;
  for (const auto& sample : side->samples) {
    if (const auto value = metric.value(*side, sample)) values.push_back(*value);
  }
  return values;
}

std::optional<double> seconds_of(const Case* side, const Metric& metric) {
  const auto times = values_of(side, metric.is_time() ? metric : Metric{});
  if (times.empty() || has_counts(*side)) return std::nullopt;
  return stats::median(times);
}

CaseVerdict describe(const Pairing& pair, const Settings& settings) {
  const Case& shown = pair.next != nullptr ? *pair.next : *pair.base;
  return {.name = results::unique_name(shown),
          .base_seconds = seconds_of(pair.base, settings.metric),
          .new_seconds = seconds_of(pair.next, settings.metric),
          .threshold = settings.threshold,
          .metric = settings.metric.name.empty() ? shown.clock : settings.metric.name,
          .gated = settings.gated,
          .base_samples = values_of(pair.base, settings.metric),
          .new_samples = values_of(pair.next, settings.metric)};
}

// Returns false for a case whose outcome is a matter of statistics.
bool settle(const Pairing& pair, CaseVerdict& verdict) {
  if (pair.next == nullptr) {
    verdict.outcome = Outcome::removed;
  } else if (pair.next->status != Status::measured) {
    verdict.outcome = pair.next->status == Status::failed ? Outcome::failed : Outcome::skipped;
    verdict.detail = pair.next->message;
  } else if (pair.base == nullptr) {
    verdict.outcome = Outcome::added;
  } else if (pair.base->status != Status::measured) {
    verdict.outcome = Outcome::added;
    verdict.detail =
        fmt::format("{} in the base: {}",
                    pair.base->status == Status::failed ? "failed" : "skipped", pair.base->message);
  } else if (has_counts(*pair.base)) {
    judge_counts(*pair.base, *pair.next, verdict);
  } else if (has_counts(*pair.next)) {
    verdict.outcome = Outcome::added;
    verdict.detail = "the base has no counts for it";
  } else if (verdict.base_samples.empty() || verdict.new_samples.empty()) {
    verdict.detail = fmt::format("the {} side does not report {}",
                                 verdict.base_samples.empty() ? "base" : "new", verdict.metric);
  } else {
    return false;
  }
  return true;
}

void apply(const Estimate& estimate, CaseVerdict& verdict) {
  verdict.ratio = estimate.ratio;
  verdict.low = estimate.low;
  verdict.high = estimate.high;
  verdict.outcome = classify(estimate, verdict.threshold);
  verdict.detail = estimate.detail;
  if (verdict.outcome != Outcome::inconclusive || !estimate.ratio || !estimate.low) return;
  const double visible = std::max(verdict.threshold, *estimate.ratio / *estimate.low - 1);
  verdict.detail = fmt::format("only a slowdown above {:.3g}% could have been seen{}{}",
                               100 * visible, estimate.detail.empty() ? "" : "; ", estimate.detail);
}

void accept(const Policy& policy, CaseVerdict& verdict, std::vector<std::string>& notes) {
  for (const Acceptance& acceptance : policy.accepted) {
    if (case_key(acceptance.name) != case_key(verdict.name)) continue;
    if (verdict.outcome == Outcome::same || verdict.outcome == Outcome::faster) {
      notes.push_back(
          fmt::format("{} is not slower: remove its acceptance, which would hide the "
                      "next slowdown",
                      verdict.name));
    } else if (verdict.outcome == Outcome::slower || verdict.outcome == Outcome::inconclusive) {
      // Noise must not push an accepted change over its cap: the excess has to be proven.
      if (acceptance.up_to && (!verdict.low || *verdict.low > 1 + *acceptance.up_to)) {
        verdict.detail += fmt::format("{}accepted only up to {:.3g}%",
                                      verdict.detail.empty() ? "" : "; ", 100 * *acceptance.up_to);
      } else {
        verdict.accepted = acceptance.reason;
      }
    }
  }
}

bool fails_gate(const CaseVerdict& verdict, const Pairing& pair, Mode mode) {
  const bool ran_before = pair.base != nullptr && pair.base->status == Status::measured;
  if (!verdict.gated) return false;
  switch (verdict.outcome) {
    case Outcome::slower:
      return !verdict.accepted;
    case Outcome::failed:
      return true;
    case Outcome::skipped:
      return ran_before && mode != Mode::compare;
    case Outcome::removed:
      return ran_before && mode == Mode::check;
    default:
      return false;
  }
}

std::string first_names(const results::Run& run) {
  std::vector<std::string> names;
  for (const Case& c : run.cases) {
    if (names.size() < 3) names.push_back(c.name);
  }
  if (names.empty()) return "no case at all";
  return fmt::format("{}{}", fmt::join(names, ", "), run.cases.size() > 3 ? ", ..." : "");
}

}  // namespace

Outcome classify(const Estimate& estimate, double threshold) {
  if (!estimate.ratio || !estimate.low || !estimate.high) return Outcome::inconclusive;
  if (*estimate.ratio > 1 + threshold && *estimate.low > 1) return Outcome::slower;
  if (*estimate.ratio < 1 / (1 + threshold) && *estimate.high < 1) return Outcome::faster;
  return *estimate.high <= 1 + threshold ? Outcome::same : Outcome::inconclusive;
}

Verdict judge(const results::Run& base, const results::Run& next, const Policy& policy, Mode mode,
              const Estimator& estimator) {
  Verdict verdict{.base_source = base.source,
                  .new_source = next.source,
                  .threshold = policy.threshold,
                  .notes = base.notes};
  for (const auto& note : next.notes) {
    if (std::ranges::find(base.notes, note) == base.notes.end()) verdict.notes.push_back(note);
  }

  const auto pairs = match_cases(base, next);
  std::vector<Matched> matched;
  std::vector<std::size_t> places;
  for (const Pairing& pair : pairs) {
    const Settings settings = pair.next != nullptr ? settings_for(policy, next, pair.next->name)
                                                   : settings_for(policy, base, pair.base->name);
    if (!settle(pair, verdict.cases.emplace_back(describe(pair, settings)))) {
      matched.push_back({pair.base, pair.next, settings});
      places.push_back(verdict.cases.size() - 1);
    }
  }

  const auto gated = std::ranges::count_if(matched, [](auto& m) { return m.settings.gated; });
  const auto estimates =
      estimator(matched, kFalseAlarmRate / std::max(1.0, static_cast<double>(gated)));
  for (std::size_t i = 0; i < places.size(); ++i) apply(estimates.at(i), verdict.cases[places[i]]);

  const bool in_common =
      std::ranges::any_of(pairs, [](auto& p) { return p.base != nullptr && p.next != nullptr; });
  // With nothing in common the base is for another program, not one that lost its cases. A filter
  // or a shard, though, may hold only lost cases.
  const bool related = in_common || next.cases.empty() || next.context.contains("flopgate_shard");
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    accept(policy, verdict.cases[i], verdict.notes);
    verdict.cases[i].fails_gate =
        fails_gate(verdict.cases[i], pairs[i], related ? mode : Mode::compare);
  }
  conclude(verdict, mode);
  if (!in_common && verdict.overall == Overall::cannot_judge) {
    verdict.reason =
        fmt::format("No case is on both sides. The base has: {}. The new side has: {}.",
                    first_names(base), first_names(next));
  }
  return verdict;
}

}  // namespace flopgate::judge
