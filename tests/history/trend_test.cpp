#include "tools/history/trend.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <random>
#include <utility>

namespace flopgate::history {
namespace {

constexpr int kTrials = 1000;

/// Student's t with 3 degrees of freedom has a deviation of 1.73 times its scale.
constexpr double kDeviationOf3Percent = 0.03 / 1.732;
constexpr double kScaleOf3Percent = 0.03;

Trend noisy_trend(std::mt19937& random, int runs, const std::function<double(int)>& shape,
                  double scale = kDeviationOf3Percent) {
  std::student_t_distribution<double> noise(3);
  std::vector<double> values(runs);
  for (int i = 0; i < runs; ++i) values[i] = 1e-3 * shape(i) * std::exp(scale * noise(random));
  return find_trend(values, 0.05);
}

std::vector<Change> confirmed(Trend trend) {
  std::erase_if(trend.changes, [](const Change& c) { return c.kind == Change::jump; });
  return trend.changes;
}

class Length : public ::testing::TestWithParam<int> {
 protected:
  /// The percentage of seeded trials that `holds`.
  static double rate(const std::function<bool(std::mt19937&)>& holds) {
    std::mt19937 random(GetParam());
    const int trials = GetParam() > 500 ? kTrials / 4 : kTrials;
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) count += holds(random) ? 1 : 0;
    std::printf("%.1f%% of %d\n", 100.0 * count / trials, trials);
    return 100.0 * count / trials;
  }
};

TEST_P(Length, FlatSeriesRaiseNothing) {
  for (const double scale : {kDeviationOf3Percent, kScaleOf3Percent}) {
    const auto raises = [&](std::mt19937& random) {
      return !confirmed(noisy_trend(random, GetParam(), [](int) { return 1; }, scale)).empty();
    };
    EXPECT_LT(rate(raises), 1) << scale;
  }
}

TEST_P(Length, AStepIsPlacedWithinOneRun) {
  const int runs = GetParam();
  double scale = kDeviationOf3Percent;
  const auto placed = [&](std::mt19937& random) {
    const int at = runs / 4 + static_cast<int>(random() % (runs / 2));
    const auto changes =
        confirmed(noisy_trend(random, runs, [&](int i) { return i < at ? 1 : 1.1; }, scale));
    return changes.size() == 1 && changes[0].kind == Change::step && changes[0].ratio() > 1 &&
           std::abs(static_cast<int>(changes[0].at) - at) <= 1;
  };
  EXPECT_GE(rate(placed), 95);
  // Here even knowing both levels and the noise places only 94 to 95% of the steps.
  scale = kScaleOf3Percent;
  EXPECT_GE(rate(placed), 90);
}

TEST_P(Length, TheRangeHoldsTheStep) {
  const int at = GetParam() / 2;
  const auto holds = [&](std::mt19937& random) {
    const auto changes =
        confirmed(noisy_trend(random, GetParam(), [&](int i) { return i < at ? 1 : 1.1; }));
    return !changes.empty() && std::cmp_less(changes[0].from, at) &&
           std::cmp_less_equal(at, changes[0].to);
  };
  EXPECT_GE(rate(holds), 95);
}

TEST_P(Length, CreepIsCaughtAsCreep) {
  const int runs = GetParam();
  const auto caught = [&](std::mt19937& random) {
    const auto changes =
        confirmed(noisy_trend(random, runs, [&](int i) { return std::pow(1.2, 1.0 * i / runs); }));
    return changes.size() == 1 && changes[0].kind == Change::creep &&
           std::abs(changes[0].ratio() - 1.2) < 0.08;
  };
  EXPECT_GE(rate(caught), 90);
}

INSTANTIATE_TEST_SUITE_P(Trend, Length, ::testing::Values(40, 100, 300, 2000),
                         ::testing::PrintToStringParamName());

TEST(Trend, ARegressionAndItsRepairAreTwoSteps) {
  std::mt19937 random(1);
  const auto changes =
      confirmed(noisy_trend(random, 500, [](int i) { return i >= 200 && i < 210 ? 1.5 : 1; }));
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0].at, 200);
  EXPECT_EQ(changes[1].at, 210);
  EXPECT_NEAR(changes[1].ratio(), 1 / 1.5, 0.03);
}

TEST(Trend, StepsUnderTheThresholdAddUpToCreep) {
  std::vector<double> values;
  for (const double level : {1.0, 1.02, 1.04, 1.06, 1.08}) values.insert(values.end(), 20, level);
  const Trend trend = find_trend(values, 0.05);
  ASSERT_EQ(trend.changes.size(), 1);
  EXPECT_EQ(trend.changes[0].kind, Change::creep);
  EXPECT_NEAR(trend.changes[0].ratio(), 1.08, 0.02);
  values.resize(60);
  EXPECT_TRUE(find_trend(values, 0.08).changes.empty());
}

TEST(Trend, OneWildRunIsNoChangeAndTheLatestIsUnconfirmed) {
  std::vector<double> values(20, 1.0);
  values[0] = values[9] = 50;
  EXPECT_TRUE(find_trend(values, 0.05).changes.empty());
  for (const Change::Kind kind : {Change::jump, Change::jump, Change::step}) {
    values.push_back(2);
    const Trend trend = find_trend(values, 0.05);
    ASSERT_EQ(trend.changes.size(), 1);
    EXPECT_EQ(trend.changes[0].kind, kind);
    EXPECT_EQ(trend.changes[0].at, 20);
  }
}

TEST(Trend, TheShortestSeries) {
  EXPECT_TRUE(find_trend(std::vector{1.0}, 0.05).changes.empty());
  EXPECT_TRUE(find_trend(std::vector{1.0, 2.0}, 0.05).changes.empty());
  EXPECT_EQ(find_trend(std::vector{1.0, 1.0, 1.0, 2.0, 2.0, 2.0}, 0).changes.at(0).at, 3);
}

TEST(Trend, CountsChangeExactly) {
  const Trend trend = exact_trend(std::vector{0.0, 1000.0, 1000.0, 1001.0});
  ASSERT_EQ(trend.changes.size(), 2);
  EXPECT_EQ(trend.changes[1].at, 3);
}

}  // namespace
}  // namespace flopgate::history
