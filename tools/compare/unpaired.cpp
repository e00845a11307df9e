#include "tools/compare/unpaired.hpp"

#include <algorithm>
#include <cmath>

#include "tools/compare/margins.hpp"
#include "tools/judge/sequential.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::compare {
namespace {

judge::Estimate estimate(const Pair& pair, const Surroundings& around) {
  const double change = pair.change();
  if (pair.base.processes == pair.next.processes && pair.base.spread == pair.next.spread) {
    return {1, 1, 1, "both sides hold the same measurements"};
  }
  Margins margins = single_process_margins(pair, around);
  double proven = change;
  if (pair.base.processes.size() + pair.next.processes.size() > 2) {
    margins = many_process_margins(pair, margins, around);
  } else if (pair.base.floor && pair.next.floor) {
    proven = *pair.next.floor - *pair.base.floor;
    // CPU time leaves out interruptions, so a far slower repetition is a speed that the base really
    // has, as with a cold branch predictor. A new process that stays at it proves nothing.
    if (pair.on_cpu_clock && pair.base.ceiling - *pair.base.floor > around.gross &&
        pair.next.centre > pair.base.ceiling) {
      proven = std::min(proven, pair.next.ceiling - pair.base.ceiling);
    }
  }
  if (pair.base.control && pair.next.control) {
    // What the control lost too is the machine's doing. What it gained may have hidden a slowdown,
    // but it may also be the control's own luck, so that counts by half, and as noise in full.
    const double drift = *pair.next.control - *pair.base.control;
    proven -= (drift > 0) == (change > 0) ? drift : drift / 2;
    if (drift * change < 0) {
      margins.proof = std::max(margins.proof, std::min(std::abs(drift), around.gross));
    }
  }
  const double low = std::min(proven - margins.proof, change - margins.usual);
  const double high = std::max(change + margins.usual, std::min(proven + margins.proof, 0.0));
  return {std::exp(change), std::exp(low), std::exp(high)};
}

bool timed_on_device(const results::Case& c) {
  return judge::is_device_timed(c) || (c.context && c.context->contains("flopgate_device"));
}

}  // namespace

std::vector<judge::Estimate> estimate_unpaired(std::span<const judge::Matched> cases, double alpha,
                                               Sides sides) {
  std::vector<std::optional<Pair>> pairs;
  std::vector<double> changes;
  std::vector<double> spreads;
  std::vector<double> sags;
  for (const judge::Matched& matched : cases) {
    std::optional<Level> base = level_of(*matched.base, matched.settings.metric);
    std::optional<Level> next = level_of(*matched.next, matched.settings.metric);
    std::optional<Pair>& pair = pairs.emplace_back();
    if (!base || !next) continue;
    pair = Pair{std::move(*base), std::move(*next), timed_on_device(*matched.next),
                matched.next->clock == "cpu_time"};
    changes.push_back(pair->change());
    sags.push_back(pair->base.ceiling - pair->base.centre);
    if (pair->spread()) spreads.push_back(*pair->spread());
  }

  const double gross = gross_change(changes.size());
  const auto at = [](const std::vector<double>& values, double share) {
    return values.empty() ? 0 : stats::quantile(values, share);
  };
  const Surroundings around{.suite = Suite(std::move(changes), gross),
                            .typical_spread = at(spreads, 0.5),
                            .high_spread = at(spreads, 0.95),
                            .typical_sag = at(sags, 0.5),
                            .gross = gross,
                            .alpha = alpha,
                            .sides = sides};
  std::vector<judge::Estimate> estimates;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto never_timed = [&](const results::Case* c) {
      return !level_of(*c, cases[i].settings.metric);
    };
    if (pairs[i]) {
      estimates.push_back(estimate(*pairs[i], around));
    } else if (never_timed(cases[i].base) && never_timed(cases[i].next)) {
      estimates.push_back({1, 1, 1, "it reads zero on both sides"});
    } else {
      estimates.push_back({.detail = "it reads zero on one side: was the work optimised away?"});
    }
  }
  return estimates;
}

}  // namespace flopgate::compare
