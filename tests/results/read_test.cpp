#include "tools/results/read.hpp"

#include <gmock/gmock.h>

#include "tests/results/files.hpp"
#include "tools/results/error.hpp"
#include "tools/results/write.hpp"

namespace flopgate::results {
namespace {

using flopgate::testing::aggregate;
using flopgate::testing::file;
using flopgate::testing::row;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<Case> cases(const std::vector<std::string>& rows) {
  return parse_run(file(rows), "f").cases;
}

std::vector<std::string> names(const std::vector<Case>& all) {
  std::vector<std::string> result;
  result.reserve(all.size());
  for (const Case& c : all) result.push_back(unique_name(c));
  return result;
}

std::string refusal(const std::string& text) try {
  parse_run(text, "f");
  return "accepted";
} catch (const InputError& error) {
  return error.what();
}

std::string old_row(const std::string& name, const std::string& time = "5", int iterations = 9) {
  return fmt::format(R"({{"name": "{0}", "iterations": {2}, "real_time": {1}, "cpu_time": {1}}})",
                     name, time, iterations);
}

TEST(Read, ErrorsAndSkipsKeepTheirMessages) {
  const auto all =
      cases({row("a", 5), row("a", 0, R"(, "error_occurred": true, "error_message": "wrong")"),
             row("b", 0, R"(, "skipped": true, "skip_message": "no GPU")"),
             row("c", 0, R"(, "error_occurred": true, "error_message": "skipped: odd k")"),
             row("d", 5, R"(, "error_occurred": false)")});
  const auto outcome = [&](int i) { return std::pair(all.at(i).status, all.at(i).message); };
  EXPECT_EQ(outcome(0), std::pair(Status::failed, std::string("wrong")));
  EXPECT_EQ(outcome(1), std::pair(Status::skipped, std::string("no GPU")));
  EXPECT_EQ(outcome(2), std::pair(Status::skipped, std::string("odd k")));
  EXPECT_EQ(all[3].status, Status::measured);
}

TEST(Read, ConvertsEachRowsUnit) {
  const auto all =
      cases({row("a", 2e9, R"(, "time_unit": "ns")"), row("a", 2e6, R"(, "time_unit": "us")"),
             row("a", 2e3, R"(, "time_unit": "ms")"), row("a", 2, R"(, "time_unit": "s")")});
  ASSERT_EQ(all.at(0).samples.size(), 4);
  for (const Sample& sample : all[0].samples) EXPECT_EQ(sample.seconds, 2);
  EXPECT_THAT(refusal(file({row("a", 1, R"(, "time_unit": "min")")})), HasSubstr("'min'"));
}

TEST(Read, AggregatesStandInOnlyForMissingRepetitions) {
  const auto all =
      cases({row("a", 4), row("a", 6), aggregate("a", "mean", 5), aggregate("b", "mean", 11),
             aggregate("b", "median", 10), aggregate("b", "stddev", 2), aggregate("b", "cv", 0.2),
             aggregate("b", "max", 90), aggregate("c", "mean", 7),
             R"({"name": "b_BigO", "run_name": "b", "run_type": "aggregate",
                              "aggregate_name": "BigO", "cpu_coefficient": 1, "big_o": "N"})",
             aggregate("d", "RMS", 0.1)});
  ASSERT_THAT(names(all), ElementsAre("a", "b", "c"));
  EXPECT_EQ(all[0].samples.size(), 2);
  ASSERT_EQ(all[1].samples.size(), 1);
  EXPECT_DOUBLE_EQ(all[1].samples[0].seconds, 10e-9);
  EXPECT_DOUBLE_EQ(all[1].samples[0].stddev.value(), 2e-9);
  EXPECT_EQ(all[1].samples[0].repetitions, 10);
  EXPECT_DOUBLE_EQ(all[2].samples.at(0).seconds, 7e-9);
}

TEST(Read, OldFilesShowAggregatesBySuffix) {
  const auto all =
      cases({old_row("a"), old_row("a"), old_row("a_mean"), old_row("a_stddev"), old_row("a_worst"),
             old_row("a_big", "5", 3), old_row("running_mean"), old_row("b_mean"),
             old_row("b_stddev"), R"({"name": "n_BigO"})", R"({"name": "n_RMS", "rms": 0.1})"});
  EXPECT_THAT(names(all), ElementsAre("a", "a_big", "running_mean", "b"));
  EXPECT_THAT(names(cases({row("x_mean", 1), row("x_stddev", 1)})),
              ElementsAre("x_mean", "x_stddev"));
}

TEST(Read, NonFiniteNumbers) {
  for (const std::string word :
       {"NaN", "Infinity", "-Infinity", "nan", "-nan", "inf", "-inf", "-nan(ind)", "null"}) {
    const auto all =
        cases({row("NaN: inf", 5, R"(, "bad": )" + word + R"(, "good": 2)"), old_row("b", word)});
    EXPECT_EQ(all.at(0).name, "NaN: inf");
    EXPECT_THAT(all[0].samples.at(0).counters, ElementsAre(std::pair("good", 2))) << word;
    EXPECT_EQ(all.at(1).status, Status::failed) << word;
  }
  EXPECT_EQ(cases({row("a", -1)}).at(0).status, Status::failed);
}

TEST(Read, ANameRegisteredTwiceIsTwoCases) {
  const auto all =
      cases({row("a", 2, R"(, "family_index": 7)"), row("a", 1, R"(, "family_index": 3)"),
             row("a", 2, R"(, "family_index": 7)")});
  ASSERT_THAT(names(all), ElementsAre("a", "a #2"));
  EXPECT_EQ(all[1].samples.size(), 2);
  const std::string only = R"(, "repetitions": 1, "repetition_index": 0)";
  EXPECT_THAT(names(cases({row("a", 1, only), row("a", 2, only)})), ElementsAre("a", "a #2"));
  EXPECT_THAT(names(cases({old_row("a"), old_row("b"), old_row("a")})),
              ElementsAre("a", "b", "a #2"));
}

TEST(Read, TheNameChoosesTheClock) {
  const auto timed = [](const std::string& name, const std::string& cpu) {
    const Case c =
        cases({R"({"name": ")" + name + R"(", "real_time": 1e9, "cpu_time": )" + cpu + "}"}).at(0);
    return fmt::format("{} {}", c.clock, c.samples.at(0).seconds);
  };
  EXPECT_EQ(timed("a", "2e9"), "cpu_time 2");
  EXPECT_EQ(timed("a/real_time_x", "2e9"), "cpu_time 2");
  EXPECT_EQ(timed("a/real_time/threads:2", "2e9"), "real_time 1");
  EXPECT_EQ(timed("a/manual_time", "NaN"), "real_time 1");
  EXPECT_EQ(timed("waits", "0"), "real_time 1");
}

TEST(Read, LogLinesBomAndCrlfChangeNothing) {
  const std::string clean = file({row("a", 5)}, R"("num_cpus": 2)");
  const std::string expected = format_run(parse_run(clean, "f"));
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : clean) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(format_run(parse_run(windows, "f")), expected);
  EXPECT_TRUE(parse_run(windows, "f").notes.empty());
  for (const std::string log :
       {"Running ./bench\n", "{\"context\": \"log\"}\n", "{ \"open\n", "[info] {0}\xff"}) {
    for (const std::string& text : {log + clean, clean + log}) {
      const auto run = parse_run(text, "f");
      EXPECT_EQ(format_run(run), expected) << text;
      EXPECT_EQ(run.notes.size(), 1) << text;
    }
  }
}

TEST(Read, ResultsOneAfterAnotherAreProcesses) {
  const auto run = parse_run(file({row("a", 5)}) + file({row("a", 6)}), "f");
  ASSERT_EQ(run.cases.at(0).samples.size(), 2);
  EXPECT_EQ(run.cases[0].samples[1].process, 1);
}

TEST(Read, RawEscapeCodesStayInNames) {
  EXPECT_THAT(names(cases({row("\x1b[31m<a>\\n\\\"|", 5), row("b", 5)})),
              ElementsAre("\x1b[31m<a>\n\"|", "b"));
}

TEST(Read, RefusalsNameTheCauseAndThePlace) {
  const std::string good = file({row("a", 5), row("b", 5)});
  const std::string cut = good.substr(0, good.find(R"("b")") + 9);
  EXPECT_THAT(refusal(" \n"), HasSubstr("f is empty"));
  EXPECT_THAT(refusal(cut), AllOf(HasSubstr("f:4:"), HasSubstr("cut off after 'a'")));
  EXPECT_THAT(refusal(cut + "\nSegmentation fault\n"), HasSubstr("cut off after 'a'"));
  EXPECT_THAT(refusal(std::string("\xFF\xFE{\0\n\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal(std::string("{\0\n\0 \0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("--\nBenchmark  Time  CPU  Iterations\n"),
              HasSubstr("f:2: this is Google Benchmark's console"));
  EXPECT_THAT(refusal("name,iterations,real_time,cpu_time\n"), HasSubstr("CSV"));
  for (const std::string path : {R"(C:\Users\b.exe)", R"(C:\util)", R"(C:\)"}) {
    EXPECT_THAT(refusal(file({}, R"("executable": ")" + path + '"')),
                AllOf(HasSubstr("f:1:"), HasSubstr("backslash")));
  }
  for (const std::string number :
       {"1,5e+02", "1,234,567", "1.234.567", "1 234", "1'234", "2,000", "1\u202f234"}) {
    EXPECT_THAT(refusal(file({old_row("a", number)})),
                AllOf(HasSubstr("f:3:"), HasSubstr("LC_ALL=C")))
        << number;
  }
  EXPECT_THAT(refusal(file({row("caf\xe9", 5)})), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal(file({"hello\n" + row("a", 5)})), HasSubstr("--benchmark_out=FILE"));
  EXPECT_THAT(refusal(R"({"verdict": "pass"})"), HasSubstr("no JSON object with a \"benchmarks\""));
  EXPECT_THAT(refusal(R"({"benchmarks": 3})"), HasSubstr("not a list"));
  EXPECT_THAT(refusal(file({"7"})), HasSubstr("not an object"));
  EXPECT_THAT(refusal(file({R"({"name": "a", "stats": {"mean": 1}})"})),
              HasSubstr("has no cpu_time"));
  EXPECT_THAT(refusal(file({std::string(1000000, '[')})), HasSubstr("limit of 64 levels"));
}

TEST(Read, NvbenchStatesAreCases) {
  const auto run = parse_run(R"({"meta": {}, "devices": [{"id": 0, "name": "H100"}], "benchmarks": [
    {"name": "copy", "states": [
      {"name": "N=1", "device": 0, "summaries": [
        {"tag": "nv/cold/time/cpu/mean", "data": [{"name": "value", "value": "9e-3"}]},
        {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "2e-3"}]}]},
      {"name": "N=2", "device": 0, "summaries": null, "is_skipped": true, "skip_reason": "big"}]}]})",
                             "f");
  ASSERT_THAT(names(run.cases), ElementsAre("copy/N=1", "copy/N=2"));
  EXPECT_EQ(run.cases[0].samples.at(0).seconds, 2e-3);
  EXPECT_EQ(run.cases[0].context->at("flopgate_device"), "H100");
  EXPECT_EQ(run.cases[1].status, Status::skipped);
}

}  // namespace
}  // namespace flopgate::results
