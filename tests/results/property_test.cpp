#include <gtest/gtest.h>

#include <random>

#include "tools/results/cases.hpp"
#include "tools/results/error.hpp"
#include "tools/results/read.hpp"
#include "tools/results/write.hpp"

namespace flopgate::results {
namespace {

std::string awkward_text(std::mt19937& random) {
  static const std::vector<std::string> kPieces = {
      "a",       "/8", "_mean", "_stddev", "NaN",  ": inf",          "\"",          "\\", "\n",
      "\x1b[0m", "{",  "}]",    "é",       "=|<&", "\"benchmarks\"", "{\"context\""};
  std::string text;
  for (auto count = 1 + random() % 3; count > 0; --count)
    text += kPieces[random() % kPieces.size()];
  return text;
}

Run random_run(std::mt19937& random) {
  Run run{.context = {{"num_cpus", "4"}, {awkward_text(random), awkward_text(random)}}};
  std::lognormal_distribution<double> time(-10, 4);
  for (auto count = random() % 8; count > 0; --count) {
    Case c{.name = awkward_text(random), .label = awkward_text(random), .clock = "cpu_time"};
    if (random() % 2 == 0) {
      c.name += "/manual_time";
      c.clock = "real_time";
    }
    c.threads = static_cast<int>(1 + random() % 3);
    if (random() % 5 == 0) {
      c.status = random() % 2 == 0 ? Status::failed : Status::skipped;
      c.message = awkward_text(random);
    }
    const bool aggregated = random() % 4 == 0;
    const int samples = c.status == Status::measured ? static_cast<int>(1 + random() % 5) : 0;
    for (int i = 0; i < samples; ++i) {
      c.samples.push_back({.seconds = time(random),
                           .process = aggregated ? i : i / 2,
                           .iterations = aggregated ? 0 : 1000,
                           .counters = {{awkward_text(random), time(random)}},
                           .other_seconds = time(random),
                           .repetitions = aggregated ? 10 : 1,
                           .stddev = aggregated ? std::optional(time(random)) : std::nullopt});
    }
    run.cases.push_back(std::move(c));
  }
  number_occurrences(run.cases);
  return run;
}

void expect_same(const Sample& a, const Sample& b) {
  EXPECT_DOUBLE_EQ(a.seconds, b.seconds);
  EXPECT_DOUBLE_EQ(a.other_seconds.value(), b.other_seconds.value());
  EXPECT_DOUBLE_EQ(a.stddev.value_or(0), b.stddev.value_or(0));
  EXPECT_EQ(std::tie(a.process, a.iterations, a.repetitions, a.counters),
            std::tie(b.process, b.iterations, b.repetitions, b.counters));
}

TEST(Property, WhatIsWrittenIsReadBack) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto run = random_run(random);
    const std::string text = format_run(run);
    SCOPED_TRACE(text);
    const auto back = parse_run(text, "f");
    EXPECT_EQ(back.context, run.context);
    ASSERT_EQ(back.cases.size(), run.cases.size());
    for (std::size_t i = 0; i < run.cases.size(); ++i) {
      const Case& a = run.cases[i];
      const Case& b = back.cases[i];
      EXPECT_EQ(std::tie(a.name, a.occurrence, a.status, a.message, a.label, a.clock, a.threads),
                std::tie(b.name, b.occurrence, b.status, b.message, b.label, b.clock, b.threads));
      ASSERT_EQ(a.samples.size(), b.samples.size());
      for (std::size_t j = 0; j < a.samples.size(); ++j) expect_same(a.samples[j], b.samples[j]);
    }
  }
}

TEST(Property, AFileCutOffAnywhereIsRefusedAsSuch) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 3; ++trial) {
    const std::string text = format_run(random_run(random));
    for (std::size_t size = 1; size <= text.rfind('}'); ++size) {
      try {
        parse_run(text.substr(0, size), "f");
        FAIL() << "accepted " << text.substr(0, size);
      } catch (const InputError& error) {
        ASSERT_NE(std::string(error.what()).find("cut off"), std::string::npos) << error.what();
      }
    }
  }
}

TEST(Property, DamageIsRefusedOrGivesSoundCases) {
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = format_run(random_run(random));
    text.replace(random() % text.size(), random() % 4, awkward_text(random));
    try {
      for (const Case& c : parse_run(text, "f").cases) {
        EXPECT_TRUE(c.status != Status::measured || !c.samples.empty()) << text;
        for (const Sample& s : c.samples) EXPECT_TRUE(std::isfinite(s.seconds) && s.seconds >= 0);
      }
      ++accepted;
    } catch (const InputError& error) {
      EXPECT_EQ(error.what()[0], 'f') << "the message starts with the file";
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace flopgate::results
