// What the estimator concludes from seeded noise and from real same-code runs.

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "tools/compare/compare.hpp"
#include "tools/results/folder.hpp"

namespace flopgate::compare {
namespace {

using judge::Outcome;
using judge::Overall;
using results::Run;

struct Noise {
  int cases = 8;
  int repetitions = 10;
  double within = 0;
  double between = 0;
  /// Whether `between` scales Student's t with 3 degrees of freedom, or a normal variable.
  bool heavy = false;
};

Run simulate(std::mt19937& random, const Noise& noise) {
  std::normal_distribution<double> normal;
  std::student_t_distribution<double> student(3);
  Run run;
  for (int i = 0; i < noise.cases; ++i) {
    results::Case c{.name = std::to_string(i), .clock = "cpu_time"};
    const double level = noise.between * (noise.heavy ? student(random) : normal(random));
    for (int j = 0; j < noise.repetitions; ++j) {
      c.samples.push_back({.seconds = std::exp(level + noise.within * normal(random))});
    }
    run.cases.push_back(std::move(c));
  }
  return run;
}

Run slowed(Run run, double factor, std::optional<std::size_t> only = std::nullopt) {
  for (std::size_t i = 0; i < run.cases.size(); ++i) {
    for (auto& sample : run.cases[i].samples) sample.seconds *= only.value_or(i) == i ? factor : 1;
  }
  return run;
}

judge::Verdict verdict_of(std::vector<Run> base, Run next, double threshold = 0.05) {
  return compare({"base", std::move(base)}, {"new", {std::move(next)}},
                 {.policy = {.threshold = threshold}})
      .verdict;
}

/// Of 100 pairs.
int failures(const Noise& noise, double factor = 1,
             std::optional<std::size_t> only = std::nullopt) {
  std::mt19937 random(1);
  int count = 0;
  for (int trial = 0; trial < 100; ++trial) {
    auto base = simulate(random, noise);
    const auto verdict =
        verdict_of({std::move(base)}, slowed(simulate(random, noise), factor, only));
    count += verdict.overall == Overall::fail ? 1 : 0;
  }
  return count;
}

TEST(Noise, ProcessesThatDifferAreNoRegressionButTwiceAsSlowIs) {
  for (const Noise& noise :
       {Noise{8, 10, 0.005, 0.05}, Noise{8, 10, 0.02, 0.03, true}, Noise{8, 1, 0, 0.05},
        Noise{20, 3, 0.03, 0.03}, Noise{200, 1, 0, 0.015, true}}) {
    SCOPED_TRACE(::testing::Message() << noise.cases << " cases of " << noise.repetitions);
    EXPECT_LE(failures(noise), 2);
    EXPECT_GE(failures(noise, 2, 0), 95);
    EXPECT_GE(failures(noise, 2), 95);
  }
}

TEST(Noise, FifteenPercentShowsAmongSteadyCases) {
  for (const Noise& noise :
       {Noise{8, 10, 0.002, 0.002}, Noise{20, 10, 0.01, 0.005}, Noise{3, 5, 0.005, 0}}) {
    EXPECT_EQ(failures(noise), 0);
    EXPECT_GE(failures(noise, 1.15, 0), 95) << noise.cases;
  }
}

TEST(Noise, CasesThatAFilterLeavesOutAreStillEvidence) {
  std::mt19937 random(7);
  const Noise tight{8, 10, 0.002, 0.002};
  const auto base = simulate(random, tight);
  const auto next = slowed(simulate(random, tight), 1.15, 0);
  const auto verdict = compare({"", {base}}, {"", {next}}, {.filter = judge::Pattern("0")}).verdict;
  ASSERT_EQ(verdict.cases.size(), 1);
  EXPECT_EQ(verdict.cases[0].outcome, Outcome::slower);
}

TEST(Noise, AShiftOfEveryCaseMayBeTheMachine) {
  std::mt19937 random(2);
  const Noise tight{8, 10, 0.002, 0.002};
  const auto base = simulate(random, tight);
  const auto verdict = verdict_of({base}, slowed(simulate(random, tight), 1.1));
  EXPECT_EQ(verdict.overall, Overall::cannot_judge);
  EXPECT_NE(verdict.reason.find("flopgate ab"), std::string::npos);
  EXPECT_EQ(verdict_of({base}, slowed(simulate(random, tight), 1.4)).overall, Overall::fail);
}

TEST(Noise, ALoneMeasurementProvesOnlyAGrossChange) {
  std::mt19937 random(3);
  const auto lone = simulate(random, {1, 1});
  EXPECT_EQ(verdict_of({lone}, slowed(lone, 1.01)).cases[0].outcome, Outcome::inconclusive);
  EXPECT_EQ(verdict_of({lone}, slowed(lone, 1.3)).cases[0].outcome, Outcome::inconclusive);
  EXPECT_EQ(verdict_of({lone}, slowed(lone, 2)).cases[0].outcome, Outcome::slower);
  EXPECT_EQ(verdict_of({lone}, slowed(lone, 0.5)).cases[0].outcome, Outcome::faster);
}

TEST(Noise, AFewUnsteadyCasesThatSlowTogetherMayHaveMetASiblingThread) {
  std::mt19937 random(8);
  const auto overall = [&](const Noise& noise, double factor, double other) {
    const auto base = simulate(random, noise);
    return verdict_of({base}, slowed(slowed(simulate(random, noise), factor, 4), other, 5)).overall;
  };
  const Noise unsteady{8, 10, 0.04, 0.005};
  EXPECT_EQ(overall(unsteady, 1.75, 1.7), Overall::cannot_judge);
  EXPECT_EQ(overall(unsteady, 1.75, 1), Overall::fail);
  EXPECT_EQ(overall(unsteady, 2.2, 1.7), Overall::fail);
  EXPECT_EQ(overall({8, 10, 0.002, 0.002}, 1.75, 1.7), Overall::fail);
}

TEST(Noise, ASpeedThatTheBaseShowedIsNoProof) {
  std::mt19937 random(5);
  const Noise tight{8, 10, 0.002, 0.002};
  auto base = simulate(random, tight);
  base.cases[0].samples[0].seconds *= 2.5;
  EXPECT_EQ(verdict_of({base}, slowed(simulate(random, tight), 3, 0)).overall,
            Overall::cannot_judge);
  EXPECT_EQ(verdict_of({base}, slowed(base, 2, 0)).overall, Overall::fail);
}

TEST(Noise, ANewProcessThatOnceRanAtTheOldSpeedProvesNoSmallChange) {
  std::mt19937 random(9);
  const Noise tight{8, 10, 0.002, 0.002};
  const auto base = simulate(random, tight);
  auto next = slowed(simulate(random, tight), 1.24, 0);
  EXPECT_EQ(verdict_of({base}, next).overall, Overall::fail);
  next.cases[0].samples[0].seconds /= 1.17;
  EXPECT_EQ(verdict_of({base}, next).overall, Overall::cannot_judge);
  EXPECT_EQ(verdict_of({base}, slowed(next, 2 / 1.24, 0)).overall, Overall::fail);
}

TEST(Noise, OneWildCaseInEightIsEvidenceAgainstTheMachine) {
  std::mt19937 random(11);
  const Noise tight{8, 10, 0.002, 0.002};
  const auto base = simulate(random, tight);
  auto next = slowed(simulate(random, tight), 1.15, 0);
  next.cases[7].samples = simulate(random, {1, 10, 0.1}).cases[0].samples;
  EXPECT_EQ(verdict_of({base}, next).cases[0].outcome, Outcome::inconclusive);
}

TEST(Noise, AClockThatSaggedInEarlierRunsMaySagForAWholeProcess) {
  std::mt19937 random(10);
  const Noise tight{8, 10, 0.002, 0.001};
  std::vector<results::Run> earlier(10);
  for (auto& run : earlier) run = simulate(random, tight);
  const auto next = simulate(random, tight);
  EXPECT_EQ(verdict_of(earlier, slowed(next, 1.07, 0)).overall, Overall::fail);
  for (std::size_t i = 1; i < 8; ++i) earlier[i].cases[i].samples[0].seconds *= 1.05;
  EXPECT_EQ(verdict_of(earlier, slowed(next, 1.07, 0)).cases[0].outcome, Outcome::inconclusive);
  EXPECT_EQ(verdict_of(earlier, slowed(next, 1.15, 0)).overall, Overall::fail);
}

TEST(Noise, WhatItsControlLostTooIsNotTheCasesFault) {
  std::mt19937 random(6);
  const auto run = [&](double factor, double control) {
    auto result = slowed(simulate(random, {8, 10, 0.002, 0.002}), factor, 0);
    for (auto& sample : result.cases[0].samples) sample.counters["control_seconds"] = control;
    return result;
  };
  EXPECT_EQ(verdict_of({run(1, 1)}, run(1.8, 1.8)).overall, Overall::cannot_judge);
  EXPECT_EQ(verdict_of({run(1, 1)}, run(1.8, 1)).overall, Overall::fail);
  EXPECT_NE(verdict_of({run(1, 1)}, run(1.06, 0.7)).overall, Overall::fail);
}

TEST(Noise, EarlierRunsGiveEachCaseItsOwnSpread) {
  std::mt19937 random(4);
  std::vector<results::Run> earlier;
  for (const double wild : {0.75, 1.0, 1.3, 0.8, 1.2, 0.9, 1.1, 1.25, 0.85, 1.05}) {
    earlier.push_back(slowed(simulate(random, {3, 1, 0, 0.005}), wild, 1));
  }
  const auto verdict =
      verdict_of(earlier, slowed(slowed(simulate(random, {3, 1}), 1.1, 0), 1.3, 1));
  EXPECT_EQ(verdict.cases[0].outcome, Outcome::slower);
  EXPECT_EQ(verdict.cases[1].outcome, Outcome::inconclusive);
  EXPECT_EQ(verdict.cases[2].outcome, Outcome::same);
}

TEST(Noise, NoPairOfRealGpuRunsFails) {
  const std::filesystem::path folder = FLOPGATE_SOURCE_DIR "/../shared/results/same-code-h100";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no " << folder;
  const auto runs = results::read_runs(folder);
  for (const auto& base : runs) {
    for (const auto& next : runs) {
      SCOPED_TRACE(base.source + " " + next.source);
      EXPECT_NE(verdict_of({base}, next, 0.01).overall, Overall::fail);
      EXPECT_EQ(verdict_of({base}, next).overall, Overall::pass);
      // The fourth case is the steadiest: graph/1024.
      EXPECT_EQ(verdict_of({base}, slowed(next, 1.15, 3)).overall, Overall::fail);
    }
    EXPECT_EQ(verdict_of({base}, base, 0.01).overall, Overall::pass);
  }
}

}  // namespace
}  // namespace flopgate::compare
