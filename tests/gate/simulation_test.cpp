// Seeded simulations of whole campaigns, early stopping included, on machines that misbehave.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>

#include "tests/gate/noise.hpp"
#include "tools/judge/controlled.hpp"
#include "tools/judge/paired.hpp"
#include "tools/judge/sequential.hpp"

namespace flopgate::judge {
namespace {

using results::Sample;

struct Scenario {
  std::size_t cases = 20;
  bool device = false;
  bool paired = true;
  double threshold = 0.05;
  /// The true ratio of one case; the others' is 1.
  double planted = 1;
  int runs = 0;
  /// The share of processes that meet a busy sibling thread.
  double crowded = 0;
};

struct Rates {
  /// Shares of runs.
  double any_low_above_truth = 0;
  double false_alarm = 0;
  double caught = 0;
  /// Shares of cases, and their mean number of processes.
  double high_below_truth = 0;
  double inconclusive = 0;
  double processes = 0;
};

Verdict campaign(const Scenario& scenario, std::size_t target, Noise& noise) {
  const auto sample = [&](std::size_t i, double ratio, double day) {
    const double machine = scenario.device ? 0 : day + noise.drift();
    Sample drawn{ratio * std::exp(machine + (scenario.device ? noise.device(i) : noise.host(i)))};
    if (scenario.crowded > 0 && noise.uniform() < scenario.crowded) drawn.seconds *= 1.7;
    if (!scenario.paired) {
      const double error = scenario.device ? 0.01 * noise.normal() : 0.003 * noise.heavy();
      drawn.counters["control_seconds"] = std::exp(machine + error);
    }
    return drawn;
  };
  results::Run base;
  for (std::size_t i = 0; i < scenario.cases; ++i) {
    base.cases.push_back({std::to_string(i) + (scenario.device ? "/manual_time" : "")});
  }
  results::Run next = base;
  const std::size_t recorded = scenario.paired ? 0 : scenario.device ? 5 : 27;
  for (std::size_t n = 0; n < recorded * scenario.cases; ++n) {
    base.cases[n % scenario.cases].samples.push_back(sample(n % scenario.cases, 1, 0));
  }

  const double day = scenario.paired ? 0 : 0.05 * noise.normal();
  std::vector<std::size_t> wanted(scenario.cases, 1);
  while (true) {
    for (std::size_t i = 0; i < scenario.cases; ++i) {
      while (next.cases[i].samples.size() < wanted[i]) {
        const bool base_first = noise.uniform() < 0.5;
        if (scenario.paired && base_first) base.cases[i].samples.push_back(sample(i, 1, 0));
        next.cases[i].samples.push_back(sample(i, i == target ? scenario.planted : 1, day));
        if (scenario.paired && !base_first) base.cases[i].samples.push_back(sample(i, 1, 0));
      }
    }
    Verdict verdict = judge(base, next, {scenario.threshold}, Mode::ab,
                            scenario.paired ? estimate_paired : estimate_controlled);
    bool done = true;
    for (std::size_t i = 0; i < scenario.cases; ++i) {
      wanted[i] = processes_wanted(verdict.cases[i], next.cases[i], scenario.paired ? 3 : 2);
      if (!scenario.paired) wanted[i] = std::min(wanted[i], kMostCheckProcesses);
      done &= wanted[i] <= next.cases[i].samples.size();
    }
    if (done) return verdict;
  }
}

Rates simulate(const Scenario& scenario) {
  Noise noise;
  Rates rates;
  const double per_run = 1.0 / scenario.runs;
  const double per_case = per_run / static_cast<double>(scenario.cases);
  for (int run = 0; run < scenario.runs; ++run) {
    const std::size_t target = run % scenario.cases;
    const Verdict verdict = campaign(scenario, target, noise);
    bool uncovered = false;
    bool alarm = false;
    for (std::size_t i = 0; i < scenario.cases; ++i) {
      const CaseVerdict& c = verdict.cases[i];
      const double truth = i == target ? scenario.planted : 1;
      uncovered |= *c.low > truth;
      alarm |= c.fails_gate && truth == 1;
      rates.caught += c.fails_gate && truth > 1 ? per_run : 0;
      rates.high_below_truth += *c.high < truth ? per_case : 0;
      rates.inconclusive += c.outcome == Outcome::inconclusive ? per_case : 0;
      rates.processes += static_cast<double>(c.new_samples.size()) * per_case;
    }
    rates.any_low_above_truth += uncovered ? per_run : 0;
    rates.false_alarm += alarm ? per_run : 0;
  }
  std::printf(
      "lower bound wrong in %.4f of runs, upper in %.4f of cases; false alarms %.4f, caught "
      "%.3f, inconclusive %.3f, %.1f processes\n",
      rates.any_low_above_truth, rates.high_below_truth, rates.false_alarm, rates.caught,
      rates.inconclusive, rates.processes);
  EXPECT_LE(rates.any_low_above_truth, kFalseAlarmRate);
  EXPECT_LE(rates.high_below_truth, kMissRate);
  return rates;
}

TEST(Simulation, PairsCoverTheTruthUnderHeavyTailsAndDrift) {
  const Rates rates = simulate({.planted = 1.1, .runs = 1000});
  EXPECT_GE(rates.caught, 0.95);
  EXPECT_LT(rates.inconclusive, 0.1);
}

TEST(Simulation, PairsStayDecisiveOnACrowdedHost) {
  const Rates rates = simulate({.planted = 1.1, .runs = 300, .crowded = 0.4});
  EXPECT_GE(rates.caught, 0.9);
  EXPECT_LT(rates.inconclusive, 0.1);
}

TEST(Simulation, PairsCoverARatioRightAtTheThreshold) {
  simulate({.cases = 4, .planted = 1.05, .runs = 1000});
}

TEST(Simulation, PairsCoverALoneBimodalCase) { simulate({.cases = 1, .runs = 2000}); }

TEST(Simulation, TightDevicePairsDecideInAFewProcesses) {
  const Rates rates =
      simulate({.cases = 12, .device = true, .threshold = 0.01, .planted = 1.03, .runs = 1000});
  EXPECT_GE(rates.caught, 0.99);
  EXPECT_LT(rates.processes, 4);
}

TEST(Simulation, AControlledBaselineCoversTheTruthOnAnotherDay) {
  const Rates rates = simulate({.paired = false, .planted = 1.15, .runs = 300});
  // Without pairs, a case whose slow mode is as large as the change cannot always be decided.
  EXPECT_GE(rates.caught, 0.75);
  EXPECT_LT(rates.inconclusive, 0.25);
}

TEST(Simulation, ADeviceBaselineDecidesInAFewProcesses) {
  const Rates rates = simulate({.cases = 12,
                                .device = true,
                                .paired = false,
                                .threshold = 0.01,
                                .planted = 1.03,
                                .runs = 1000});
  EXPECT_GE(rates.caught, 0.99);
  EXPECT_LT(rates.processes, 3);
}

}  // namespace
}  // namespace flopgate::judge
