// flopgate history as its users run it.

#include <gmock/gmock.h>

#include "tests/results/files.hpp"
#include "tests/support/scratch.hpp"
#include "tools/history/stamp.hpp"

namespace flopgate::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class History : public ::testing::Test {
 protected:
  void store(int number, const std::vector<std::string>& rows, const std::string& context = "") {
    scratch.write(fmt::format("runs/{}.json", number), file(rows, context));
  }

  Scratch scratch;
};

TEST_F(History, NamesTheRangeInEveryFormat) {
  for (int i = 1; i <= 14; ++i) {
    store(i, {row("=<b>|x", i < 10 ? 100 : 150), row("flat", 100)},
          fmt::format(R"("commit": "c{}")", i));
  }
  scratch.write("runs/15.json", "{\"context\": {");
  const std::string text = scratch.expect(0, "flopgate history runs");
  EXPECT_THAT(text, AllOf(HasSubstr("1 case slowed, 1 with no change"), HasSubstr("+50.0% step"),
                          HasSubstr("c9..c10"), HasSubstr("15.json:1:13: cut off")));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs --format json"),
              HasSubstr(R"("run":9,"from_run":8,"to_run":9,"commit":"c10")"));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs --format csv"), HasSubstr("'=<b>|x"));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs --format markdown"),
              HasSubstr("`=<b>\\|x`"));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs --format html"),
              AllOf(HasSubstr("c9..c10"), Not(HasSubstr("=<b>"))));
  scratch.expect(1, "flopgate history runs --fail-within 5");
  scratch.expect(0, "flopgate history runs --fail-within 4");
  scratch.expect(0, "flopgate history runs --fail-within 5 --threshold 60%");
  scratch.expect(3, "flopgate history runs --filter nothing");
  scratch.expect(2, "flopgate history runs --order date");
  scratch.expect(2, "flopgate history absent");
}

TEST_F(History, CommitsOutrankDatesAndDatesOutrankNames) {
  if (!scratch.has_program("git")) GTEST_SKIP() << "no git";
  const auto commits = run::lines_of(
      scratch.expect(0,
                     "git init -q -b main && for i in 1 2 3 4 5 6; do git -c user.name=t -c "
                     "user.email=t@t.invalid "
                     "commit -q --allow-empty -m $i; done && git rev-list --reverse HEAD"));
  for (int i = 0; i < 6; ++i) {
    store(i * 5 % 6, {row("a", i < 3 ? 100 : 200)},
          fmt::format(R"("flopgate_commit": "{}", "date": "2026-01-0{} 00:00:00")",
                      commits.at(i).substr(0, 12), 9 - i));
  }
  EXPECT_THAT(scratch.expect(0, "flopgate history runs"),
              AllOf(HasSubstr("order of commit"), HasSubstr("+100%"),
                    HasSubstr(commits[2].substr(0, 12) + ".." + commits[3].substr(0, 12))));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs --order date"), HasSubstr("-50.0%"));
  EXPECT_THAT(scratch.expect(0, "rm -rf .git; flopgate history runs"),
              AllOf(HasSubstr("order of date"), HasSubstr("--repo")));
}

TEST_F(History, AnotherMachineIsAnotherSeries) {
  for (int i = 0; i < 10; ++i)
    store(i, {row("a", i < 5 ? 100 : 200)}, fmt::format(R"("num_cpus": {})", i < 5 ? 8 : 2));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs"), HasSubstr("2 cases with no change"));
  EXPECT_THAT(scratch.expect(0, "flopgate history runs --allow-different-machine"),
              HasSubstr("1 case slowed"));
}

TEST_F(History, ControlsCancelDriftAndCountsAreExact) {
  for (int i = 0; i < 10; ++i) {
    const double drift = i < 5 ? 1 : 1.5;
    store(i,
          {row("timed", 100 * drift, fmt::format(R"(, "control_seconds": {})", drift)),
           row("counted", 100 * drift, fmt::format(R"(, "count:calls": {})", i < 9 ? 1000 : 1001))},
          R"("flopgate_controls": "control_seconds")");
  }
  EXPECT_THAT(scratch.expect(1, "flopgate history runs --fail-within 1"),
              AllOf(HasSubstr("1 case slowed, 1 with no change"), HasSubstr("1000 -> 1001")));
}

TEST_F(History, AddsWholeRunsOnce) {
  const auto shard = [](int i) {
    return file({row(std::to_string(i), 5)},
                fmt::format(R"("flopgate_shard": "{}/2", "date": "2026-03-01T01:00:00+02:00")", i));
  };
  const std::string add = "flopgate history new/runs --add shards --commit v1.2 --format json";
  scratch.write("shards/1.json", shard(1));
  EXPECT_THAT(scratch.expect(2, add), HasSubstr("missing shard 2/2"));
  scratch.write("shards/2.json", shard(2));
  scratch.expect(0, add);
  EXPECT_THAT(scratch.expect(0, add), AllOf(HasSubstr("2 cases"), HasSubstr(R"("commit":"v1.2")")));
  EXPECT_THAT(run::lines_of(scratch.expect(0, "ls new/runs")),
              ::testing::ElementsAre(::testing::StartsWith("20260228T230000Z-")));
}

TEST(Date, EveryFormThatTheLibraryWrote) {
  for (const char* text : {"2026-03-01T12:00:00+00:00", "2026-03-01T14:30:00+02:30",
                           "2026-03-01T07:00:00.25-05:00", "2026-03-01T12:00:00Z",
                           "2026-03-01 12:00:00", "2026/03/01-12:00:00", "03/01/26 12:00:00"}) {
    EXPECT_EQ(history::parse_date(text), 1772366400) << text;
  }
  EXPECT_EQ(history::parse_date("yesterday"), std::nullopt);
}

}  // namespace
}  // namespace flopgate::testing
