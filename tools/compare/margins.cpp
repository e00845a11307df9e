#include "tools/compare/margins.hpp"

#include <algorithm>

#include "tools/stats/distributions.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::compare {
namespace {

// The constants are logarithms, fitted to series of same-code runs: see docs/compare.md.

/// Processes differ by up to this many times the unsteadiness that their files show.
constexpr double kAmplification = 7;
/// Above this unsteadiness a CPU case may have a second speed, and the margin grows as its cube.
constexpr double kSteady = 0.015;
/// 1.55x in a suite of 8, rising to 1.79x: a large one draws more lots.
constexpr double kGross = 0.44;
constexpr double kGrossInLargeSuite = 0.58;
/// A busy sibling thread slows a few cases in a row by up to 1.93x, and spares the rest. Another
/// case of a small suite that lags by 35% may be its trace, where no control tells.
constexpr double kGrossBesideSibling = 0.66;
constexpr double kLag = 0.3;
/// However wild the rest of the suite, 3x is real.
constexpr double kAlwaysReal = 1.09;
/// A change of clock moves every case alike, by up to 25%.
constexpr double kDrift = 0.22;
/// The loss of a few steps of turbo, which may last for one case only.
constexpr double kSag = 0.085;
/// Assumed between processes when the files show nothing at all.
constexpr double kUnknownScatter = 0.1;
/// The degrees of freedom from which a case's own processes no longer lean on the rest of the
/// suite.
constexpr double kEnoughFreedom = 8;
constexpr double kRuledOut = 0.05;

double amplify(double unsteady, const Pair& pair) {
  const double growth = pair.on_device ? 1 : std::max(1.0, unsteady / kSteady);
  return kAmplification * unsteady * growth * growth;
}

/// By how much some processes were less steady than the rest: the trace of a second speed.
double erratic_spread(const Pair& pair) {
  if (!pair.base.spread) return 0;
  const double high =
      std::max(stats::quantile(pair.base.spreads, 0.9), pair.next.spread.value_or(0));
  return std::max(0.0, high - 1.5 * *pair.base.spread);
}

}  // namespace

double gross_change(std::size_t cases) {
  const double doublings = std::log2(std::max(1.0, static_cast<double>(cases) / 8));
  return std::min(kGross + 0.035 * doublings, kGrossInLargeSuite);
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
      spread.value_or(around.suite.farthest(pair.change()) * (around.suite.is_large() ? 0.6 : 2));
  const double others = pair.on_device ? around.typical_spread : around.high_spread;
  // The median of a few changes may be small by luck, so the farthest of them has a say too.
  const double moved = std::clamp(pair.on_device ? 0 : around.suite.farthest(pair.change()) / 2,
                                  between / std::sqrt(2), 2 * between);
  const double dip = (pair.change() > 0 ? pair.next : pair.base).dip;
  double proof = amplify(std::max({own, others, moved, dip / 3}), pair);
  if (use_suite) proof += std::min(std::abs(around.suite.shift(pair.change())), kDrift);
  double most = around.gross + spread.value_or(0) / 4;
  if (around.sides == Sides::versions && !pair.on_device && !pair.next.control &&
      !around.suite.is_large() && around.suite.worst_lag(pair.change()) > kLag) {
    most = std::max(most, kGrossBesideSibling);
  }
  proof = std::min(proof, most);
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
  double rare = std::max({3 * reach, unseen, amplify(erratic_spread(pair), pair)});
  // A host's clock sags now and then. What that did to a repetition of most cases, it can do to a
  // whole process of this one.
  if (around.sides == Sides::versions && !pair.on_device) {
    rare = std::max(rare, std::min(2 * around.typical_sag, kSag));
  }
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

}  // namespace flopgate::compare
