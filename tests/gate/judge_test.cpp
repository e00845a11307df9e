#include "tools/judge/judge.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "common/shard.hpp"
#include "tools/judge/match.hpp"
#include "tools/judge/sequential.hpp"

namespace flopgate::judge {
namespace {

Overall overall_of(const std::vector<Estimate>& estimates) {
  results::Run run;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    run.cases.push_back({.name = std::to_string(i), .samples = {{.seconds = 1}}});
  }
  return judge(run, run, {}, Mode::ab, [&](auto, double) { return estimates; }).overall;
}

TEST(Judge, OnlyAWholeSegmentNamesTheDevicesClock) {
  EXPECT_TRUE(is_device_timed({.name = "a/manual_time"}));
  EXPECT_TRUE(is_device_timed({.name = "a/manual_time/threads:2"}));
  EXPECT_FALSE(is_device_timed({.name = "socket/manual_timeout"}));
}

TEST(Judge, SameNeedsTheSlowdownRuledOut) {
  EXPECT_EQ(classify({1.06, 1.001, 1.2}, 0.05), Outcome::slower);
  EXPECT_EQ(classify({1.06, 0.999, 1.2}, 0.05), Outcome::inconclusive);
  EXPECT_EQ(classify({1.04, 1.03, 1.06}, 0.05), Outcome::inconclusive);
  EXPECT_EQ(classify({1.04, 1.03, 1.049}, 0.05), Outcome::same);
  EXPECT_EQ(classify({0.9, 0.8, 1.01}, 0.05), Outcome::same);
  EXPECT_EQ(classify({0.9, 0.8, 0.99}, 0.05), Outcome::faster);
  EXPECT_EQ(classify({1.0}, 0.05), Outcome::inconclusive);
}

TEST(Judge, CannotJudgeWhenMostCasesOrAGrossOneAreDoubtful) {
  const Estimate same{1, 0.99, 1.01};
  const Estimate vague{1.1, 0.9, 1.3};
  EXPECT_EQ(overall_of({same, vague}), Overall::pass);
  EXPECT_EQ(overall_of({same, vague, vague}), Overall::cannot_judge);
  EXPECT_EQ(overall_of({same, same, {1.16, 0.9, 1.3}}), Overall::cannot_judge);
  EXPECT_EQ(overall_of({vague, vague, {1.2, 1.1, 1.3}}), Overall::fail);
}

TEST(Judge, DurationSettingsDoNotRenameACase) {
  EXPECT_EQ(case_key("f/8/min_time:0.100/repeats:3/real_time"), "f/8/real_time");
  const results::Run base{.cases = {{"f/iterations:1"}, {"f/iterations:9"}}};
  const results::Run next{.cases = {{"f/iterations:9"}, {"f/iterations:2"}}};
  const auto pairs = match_cases(base, next);
  ASSERT_EQ(pairs.size(), 2);
  EXPECT_EQ(pairs[0].base->name, "f/iterations:9");
  EXPECT_EQ(pairs[1].base->name, "f/iterations:1");
}

TEST(Pattern, AnEscapedNameFindsItself) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string name(1 + random() % 12, ' ');
    for (char& c : name) c = static_cast<char>(' ' + random() % 95);
    const Pattern exact('^' + escape_pattern(name) + '$');
    EXPECT_TRUE(exact.matches(name)) << name;
    EXPECT_FALSE(exact.matches(name + 'x')) << name;
  }
}

TEST(Shards, PartitionEvenly) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    std::set<std::string> names;
    for (auto i = 1 + random() % 60; i > 0; --i) names.insert(std::to_string(i));
    const int count = 1 + static_cast<int>(random() % 9);
    std::multiset<std::string> all;
    for (int index = 1; index <= count; ++index) {
      const auto keys = Shard{index, count}.share_of(names, {});
      EXPECT_LE(keys.size() - names.size() / count, 1);
      all.insert(keys.begin(), keys.end());
    }
    EXPECT_EQ(all, std::multiset(names.begin(), names.end()));
  }
}

TEST(Shards, AreWrittenAsIndexOverCount) {
  EXPECT_EQ(Shard::parse("2/8")->text(), "2/8");
  for (const char* text : {"", "2", "2/", "/8", "0/8", "9/8", "-1/8", "2/8x", "2 /8", "1/100001"}) {
    EXPECT_FALSE(Shard::parse(text)) << text;
  }
}

}  // namespace
}  // namespace flopgate::judge
