// A host case against its baseline, on days that differ in their clock and their neighbours.

#include "tools/judge/controlled.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/gate/noise.hpp"
#include "tools/stats/ridge.hpp"

namespace flopgate::judge {
namespace {

/// All but `crowded` are logarithms.
struct Weather {
  double clock = 0;
  /// How much neighbours slow the shared cache, and by how much that varies between processes.
  double cache = 0;
  double cache_scatter = 0.1;
  /// The share of processes that meet a busy sibling thread.
  double crowded = 0;
  double slowdown = 0;
};

class TwoDays : public testing::Test {
 protected:
  /// The case follows the cache by `weight`, and loses twice to a sibling what `issue` does.
  results::Run day(const Weather& weather, double weight) {
    results::Case c{.name = "case", .clock = "cpu_time"};
    for (int process = 0; process < 40; ++process) {
      const double cache = weather.cache + weather.cache_scatter * noise_.normal();
      const double sibling = noise_.uniform() < weather.crowded ? 0.2 + 0.1 * noise_.uniform() : 0;
      const auto time = [&](double log, double error) {
        return std::exp(weather.clock + log + error * noise_.normal());
      };
      c.samples.push_back({.seconds = time(weather.slowdown + weight * cache + 2 * sibling, 0.015),
                           .counters = {{kControl, time(cache, 0.01)},
                                        {kChainControl, time(0, 0.001)},
                                        {kIssueControl, time(sibling, 0.001)}}});
    }
    return {.cases = {c}};
  }

  CaseVerdict judged(const Weather& before, const Weather& after, double weight) {
    const results::Run base = day(before, weight);
    return judge(base, day(after, weight), {}, Mode::check, estimate_controlled).cases.at(0);
  }

  /// Of 100 pairs of days.
  int times(Outcome outcome, const Weather& before, const Weather& after, double weight) {
    int count = 0;
    for (int i = 0; i < 100; ++i) count += judged(before, after, weight).outcome == outcome ? 1 : 0;
    return count;
  }

 private:
  Noise noise_;
};

TEST_F(TwoDays, EachCaseFollowsTheCacheByItsOwnWeight) {
  for (const double weight : {0.0, 0.5, 1.0, 1.4}) {
    for (const double cache : {-0.15, 0.15}) {
      SCOPED_TRACE(testing::Message() << "weight " << weight << ", cache " << cache);
      Weather after{.clock = 0.03, .cache = cache};
      EXPECT_NEAR(*judged({}, after, weight).ratio, 1, 0.02);
      EXPECT_GE(times(Outcome::same, {}, after, weight), 95);
      after.slowdown = std::log(1.15);
      EXPECT_GE(times(Outcome::slower, {}, after, weight), 95);
    }
  }
}

TEST_F(TwoDays, AControlThatNeverVariedIsNotTrustedEitherWay) {
  for (const double weight : {0.0, 1.0, 1.4}) {
    for (const double cache : {-0.3, 0.3}) {
      const Weather after{.cache = cache, .cache_scatter = 0};
      EXPECT_EQ(times(Outcome::slower, {.cache_scatter = 0}, after, weight), 0) << weight;
      EXPECT_EQ(times(Outcome::faster, {.cache_scatter = 0}, after, weight), 0) << weight;
    }
  }
}

TEST_F(TwoDays, CrowdedProcessesMeetCrowdedOnes) {
  for (const double crowded : {0.0, 0.7, 1.0}) {
    SCOPED_TRACE(crowded);
    const Weather before{.crowded = 0.5};
    EXPECT_EQ(times(Outcome::slower, before, {.crowded = crowded}, 1), 0);
    EXPECT_GE(times(Outcome::slower, before, {.crowded = crowded, .slowdown = 0.14}, 1), 95);
  }
}

TEST_F(TwoDays, ASlowdownThatCrowdedProcessesRuleOutIsNotBlamed) {
  const results::Run base = day({.crowded = 0.5}, 1);
  results::Run next = day({.slowdown = 0.4}, 1);
  const auto outcome = [&] {
    return judge(base, next, {}, Mode::check, estimate_controlled).cases.at(0).outcome;
  };
  EXPECT_EQ(outcome(), Outcome::slower);
  const results::Run crowded = day({.crowded = 1}, 1);
  std::ranges::copy(crowded.cases[0].samples, std::back_inserter(next.cases[0].samples));
  EXPECT_EQ(outcome(), Outcome::inconclusive);
}

TEST_F(TwoDays, ACrowdedDayAgainstAQuietOneProvesOnlyAGrossChange) {
  EXPECT_EQ(times(Outcome::slower, {}, {.crowded = 1}, 1), 0);
  EXPECT_EQ(times(Outcome::faster, {.crowded = 1}, {}, 1), 0);
  EXPECT_EQ(times(Outcome::slower, {}, {.crowded = 1, .slowdown = std::log(3)}, 1), 100);
}

TEST(Ridge, FindsSlopesAcrossGroupsWithTheirOwnIntercepts) {
  stats::Ridge fit({1e-9, 1e-9});
  // 2x - 3y, plus 10 in the first group and 50 in the second.
  fit.add_group({{0, 1, 2}, {0, 2, 1}}, {10, 6, 11});
  fit.add_group({{5, 6}, {1, 1}}, {57, 59});
  EXPECT_NEAR(fit.slopes()[0], 2, 1e-6);
  EXPECT_NEAR(fit.slopes()[1], -3, 1e-6);

  stats::Ridge halved({2});
  halved.add_group({{-1, 1}}, {-4, 4});
  EXPECT_DOUBLE_EQ(halved.slopes()[0], 2);
}

}  // namespace
}  // namespace flopgate::judge
