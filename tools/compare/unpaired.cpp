#include "tools/compare/unpaired.hpp"

#include <algorithm>
#include <cmath>

#include "tools/compare/evidence.hpp"
#include "tools/stats/distributions.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::compare {
namespace {

// The constants are logarithms, fitted to series of same-code runs: see docs/compare.md.

/// Processes differ by up to this many times the unsteadiness that their files show.
constexpr double kAmplification = 7;
/// Above this unsteadiness a CPU case may have a second speed, and the margin grows as its cube.
constexpr double kSteady = 0.015;
/// Beyond 1.55x, no process of an idle machine strays in a small suite; a large one draws more
/// lots.
constexpr double kGross = 0.44;
constexpr double kGrossInLargeSuite = 0.58;
/// However wild the rest of the suite, 3x is real.
constexpr double kAlwaysReal = 1.09;
/// A change of clock moves every case alike, by up to 25%.
constexpr double kDrift = 0.22;
/// Assumed between processes when the files show nothing at all.
constexpr double kUnknownScatter = 0.1;
/// The degrees of freedom from which a case's own processes are the only evidence used.
constexpr double kEnoughFreedom = 8;
constexpr double kRuledOut = 0.05;

struct Pair {
  Level base;
  Level next;
  bool on_device = false;

  [[nodiscard]] double change() const { return next.centre - base.centre; }
  [[nodiscard]] std::optional<double> spread() const {
    if (base.spread && next.spread) return std::hypot(*base.spread, *next.spread) / std::sqrt(2);
    return base.spread ? base.spread : next.spread;
  }
};

/// Distances from the change to its bounds.
struct Margins {
  /// To prove a change, at the suite's false alarm rate.
  double proof = 0;
  /// To rule one out, at 95%.
  double usual = 0;
};

struct Surroundings {
  Suite suite;
  /// The spread between repetitions of the median case, and of one of the least steady.
  double typical_spread = 0;
  double high_spread = 0;
  double gross = 0;
  double alpha = 0;
  Sides sides = Sides::versions;
};

double amplify(double unsteady, const Pair& pair) {
  const double growth = pair.on_device ? 1 : std::max(1.0, unsteady / kSteady);
  return kAmplification * unsteady * growth * growth;
}

Margins single_process_margins(const Pair& pair, const Surroundings& around) {
  const std::optional<double> spread = pair.spread();
  const bool use_suite = around.sides == Sides::versions || !spread;
  // A few cases that agree prove little, unless repetitions back them up.
  const std::optional<double> scatter =
      use_suite ? around.suite.scatter(pair.change(), spread ? 3 : 4) : std::nullopt;
  double between = scatter.value_or(spread ? 0 : kUnknownScatter);

  // Nothing says that a case without repetitions is steadier than the least steady of the others.
  const double own =
      spread.value_or(around.suite.farthest(pair.change()) * (around.suite.is_large() ? 0.6 : 1.5));
  const double others = pair.on_device ? around.typical_spread : around.high_spread;
  // The median of a few changes may be small by luck, so the farthest of them has a say too.
  const double moved = std::clamp(pair.on_device ? 0 : around.suite.farthest(pair.change()) / 2,
                                  between / std::sqrt(2), 2 * between);
  double proof = amplify(std::max({own, others, moved}), pair);
  if (use_suite) proof += std::min(std::abs(around.suite.shift(pair.change())), kDrift);
  proof = std::min(proof, around.gross);
  if (use_suite) proof = std::max(proof, std::min(around.suite.tail(around.alpha), kAlwaysReal));

  double error = 0;
  if (spread) {
    // The scatter mixes steady cases with unsteady ones, so tight repetitions may halve it.
    between = std::clamp(kAmplification * *spread, between / 2, between);
    // A median is 1.25 times as uncertain as a mean.
    error = 1.25 * *spread * std::sqrt(1 / pair.base.repetitions + 1 / pair.next.repetitions);
    const double freedom = std::max(4.0, pair.base.repetitions + pair.next.repetitions - 2);
    // One interrupted repetition inflates the spread, but hardly touches the fastest ones.
    const double sampling = error * stats::student_tail_point(around.alpha, freedom);
    const bool floors = pair.base.floor && pair.next.floor;
    const double depth =
        floors ? pair.base.centre - *pair.base.floor + pair.next.centre - *pair.next.floor : 0;
    proof = std::max(proof, floors ? std::min(sampling, around.gross + depth) : sampling);
  }
  const double deviation = std::max(std::hypot(error, scatter ? 0 : spread.value_or(0)), between);
  return {proof, std::min(proof, deviation * stats::normal_tail_point(kRuledOut))};
}

/// By how much some processes were less steady than the rest: the trace of a second speed.
double erratic_spread(const Pair& pair) {
  if (!pair.base.spread) return 0;
  const double high =
      std::max(stats::quantile(pair.base.spreads, 0.9), pair.next.spread.value_or(0));
  return std::max(0.0, high - 1.5 * *pair.base.spread);
}

Margins many_process_margins(const Pair& pair, const Margins& single, const Surroundings& around) {
  const auto base_count = static_cast<double>(pair.base.processes.size());
  const auto next_count = static_cast<double>(pair.next.processes.size());
  const double freedom = base_count + next_count - 2;
  const double base_variance = stats::variance(pair.base.processes);
  const double next_variance = stats::variance(pair.next.processes);
  const double pooled =
      ((base_count - 1) * base_variance + (next_count - 1) * next_variance) / freedom;
  const auto variance_of_median = [&](double own, double count) {
    return std::max(own, pooled) / count * (count > 2 ? 1.4 : 1);
  };
  const double error = std::sqrt(variance_of_median(base_variance, base_count) +
                                 variance_of_median(next_variance, next_count));
  const auto bound = [&](double chance, double fallback, double most) {
    // Student's t explodes with two or three processes, which cannot know less than one does.
    return std::min(error * stats::student_tail_point(chance, freedom),
                    std::max(fallback, most * error));
  };
  // Slow processes are rare and far out, so one that was seen counts for more than its variance.
  const double reach = std::ranges::max(pair.base.processes) - pair.base.centre;
  const double unseen = single.proof * std::clamp(2 - 2 * freedom / kEnoughFreedom, 0.0, 1.0);
  const double rare = std::max({3 * reach, unseen, amplify(erratic_spread(pair), pair)});
  double proof = std::max(bound(around.alpha, single.proof, 6), rare / std::sqrt(next_count));
  // A slow spell of the machine is in no earlier run either, and hits most cases, unevenly.
  if (around.sides == Sides::versions && around.suite.shift(pair.change()) > kDrift / 2) {
    proof = std::max(
        proof,
        std::min(around.gross, amplify(around.suite.scatter(pair.change(), 5).value_or(0), pair)));
  }
  const double most = std::max({around.gross, 3.5 * error, reach + kDrift});
  return {std::min(proof, most), bound(kRuledOut, single.usual, 2)};
}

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
  }
  if (pair.base.control && pair.next.control) {
    // What the control lost too is the machine's doing. What it gained may have hidden a slowdown,
    // but it may also be the control's own luck, so that counts by half, and as noise in full.
    const double drift = *pair.next.control - *pair.base.control;
    proven -= (drift > 0) == (change > 0) ? drift : drift / 2;
    if (drift * change < 0)
      margins.proof = std::max(margins.proof, std::min(std::abs(drift), around.gross));
  }
  const double low = std::min(proven - margins.proof, change - margins.usual);
  const double high = std::max(change + margins.usual, std::min(proven + margins.proof, 0.0));
  return {std::exp(change), std::exp(low), std::exp(high)};
}

bool timed_on_device(const results::Case& c) {
  return c.name.find("/manual_time") != std::string::npos ||
         (c.context && c.context->contains("flopgate_device"));
}

}  // namespace

std::vector<judge::Estimate> estimate_unpaired(std::span<const judge::Matched> cases, double alpha,
                                               Sides sides) {
  std::vector<std::optional<Pair>> pairs;
  std::vector<double> changes;
  std::vector<double> spreads;
  for (const judge::Matched& matched : cases) {
    std::optional<Level> base = level_of(*matched.base, matched.settings.metric);
    std::optional<Level> next = level_of(*matched.next, matched.settings.metric);
    std::optional<Pair>& pair = pairs.emplace_back();
    if (!base || !next) continue;
    pair = Pair{std::move(*base), std::move(*next), timed_on_device(*matched.next)};
    changes.push_back(pair->change());
    if (pair->spread()) spreads.push_back(*pair->spread());
  }

  const double doublings = std::log2(std::max(1.0, static_cast<double>(changes.size()) / 8));
  const double gross = std::min(kGross + 0.035 * doublings, kGrossInLargeSuite);
  const auto spread_at = [&](double p) {
    return spreads.empty() ? 0 : stats::quantile(spreads, p);
  };
  const Surroundings around{
      Suite(std::move(changes), gross), spread_at(0.5), spread_at(0.85), gross, alpha, sides};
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
