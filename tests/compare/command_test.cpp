// flopgate compare as its users run it.

#include <gmock/gmock.h>

#include "tests/results/files.hpp"
#include "tests/support/scratch.hpp"

namespace flopgate::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Compare : public ::testing::Test {
 protected:
  /// As CSV, whose lines start with the name and the outcome.
  std::string judge(int code, const std::string& base, const std::string& next,
                    const std::string& options = "") {
    scratch.write("base.json", base);
    scratch.write("new.json", next);
    return scratch.expect(code, "flopgate compare base.json new.json --format csv " + options);
  }

  Scratch scratch;
};

TEST_F(Compare, EachOutcome) {
  const std::string csv =
      judge(1,
            file({row("slow", 10), row("fast", 10), row("same/min_time:0.1", 10), row("gone", 1),
                  row("wrong", 1), row("skip", 1)}),
            file({row("slow", 20), row("fast", 5), row("same/iterations:9", 10), row("fresh", 1),
                  row("wrong", 0, R"(, "error_occurred": true)"),
                  row("skip", 0, R"(, "skipped": true)")}));
  for (const char* line : {"slow,slower", "fast,faster", "same/iterations:9,same", "gone,removed",
                           "fresh,added", "wrong,failed", "skip,skipped"}) {
    EXPECT_THAT(csv, HasSubstr(line));
  }
  scratch.expect(0, "flopgate compare base.json new.json --filter '^(fast|same)'");
  scratch.expect(0, "flopgate compare base.json new.json --filter=-wrong --threshold 150%");
}

TEST_F(Compare, ExitCodes) {
  judge(3, file({row("a", 1)}), file({}));
  judge(3, file({row("left", 1)}), file({row("right", 1)}));
  EXPECT_THAT(scratch.expect(3, "flopgate compare base.json new.json"),
              AllOf(HasSubstr("left"), HasSubstr("right")));
  EXPECT_THAT(judge(2, file({row("a", 1)}), ""), HasSubstr("new.json is empty"));
  for (const char* arguments :
       {"", "base.json", "base.json absent.json", "- -", "base.json base.json --format pdf",
        "base.json base.json --threshold 5", "base.json base.json --filter '('",
        "base.json --base-family a"}) {
    scratch.expect(2, std::string("flopgate compare ") + arguments);
  }
}

TEST_F(Compare, EitherSideMayBeStandardInput) {
  judge(1, file({row("a", 1)}), file({row("a", 2)}));
  scratch.expect(1, "cat new.json | flopgate compare base.json -");
  scratch.expect(1, "flopgate compare - new.json -o verdict.json < base.json");
  EXPECT_THAT(scratch.read("verdict.json"), HasSubstr(R"("verdict":"fail")"));
}

TEST_F(Compare, AggregatesAloneAreJudged) {
  const auto side = [](double time, double stddev) {
    return file({aggregate("a", "mean", time), aggregate("a", "stddev", stddev),
                 aggregate("a", "cv", stddev / time), aggregate("b", "mean", 50),
                 aggregate("b", "stddev", 0.1)});
  };
  judge(0, side(100, 0.1), side(100.1, 0.5));
  judge(1, side(100, 0.2), side(120, 0.2));
  judge(3, side(100, 20), side(120, 20));
}

TEST_F(Compare, ThreadedTimesSurviveTheLibrarysChange) {
  const auto side = [](double real, const std::string& version) {
    return file(
        {fmt::format(
            R"({{"name": "a/real_time/threads:4", "threads": 4, "real_time": {}, "cpu_time": 100}})",
            real)},
        version.empty() ? "" : R"("library_version": ")" + version + '"');
  };
  for (const char* old : {"", "v1.8.5", "v0.0.0"}) {
    for (const char* recent : {"v1.9.0", "1.10.2", "v1.9.1-7-gabc", "v0.0.0"}) {
      EXPECT_THAT(judge(0, side(25, old), side(100, recent)), HasSubstr(",same,")) << old << recent;
    }
  }
  judge(1, side(25, "v1.8.5"), side(100, "v1.8.4"));
  judge(1, side(25, ""), side(200, "v1.9.4"));
}

TEST_F(Compare, AnotherMachineCannotJudgeUnlessAllowed) {
  const std::string base = file({row("a", 1)}, R"("num_cpus": 2)");
  const std::string next = file({row("a", 3)}, R"("num_cpus": 8, "cpu_scaling_enabled": true)");
  judge(3, base, next);
  EXPECT_THAT(scratch.expect(1, "flopgate compare base.json new.json --allow-different-machine"),
              AllOf(HasSubstr("2 CPUs against 8"), HasSubstr("scaling")));
}

TEST_F(Compare, AFolderKeepsTheRunsThatCanBeCompared) {
  scratch.write("runs/1.json", file({row("a", 10)}, R"("num_cpus": 2)"));
  scratch.write("runs/2.json",
                file({row("a", 0, R"(, "error_occurred": true)")}, R"("num_cpus": 2)"));
  scratch.write("runs/3.json", file({row("a", 40)}, R"("num_cpus": 8)"));
  scratch.write("new.json", file({row("a", 20)}, R"("num_cpus": 2)"));
  EXPECT_THAT(scratch.expect(1, "flopgate compare runs new.json"),
              AllOf(HasSubstr("+100%"), HasSubstr("runs/3.json")));
}

TEST_F(Compare, ShardsMergeIntoOneVerdict) {
  const auto shard = [](int index, const std::string& name, double time) {
    return file({row(name, time)},
                fmt::format(R"("flopgate_shard": "{0}/2", "num_cpus": {0})", index));
  };
  scratch.write("base/1.json", shard(1, "a", 1));
  scratch.write("base/2.json", shard(2, "b", 1));
  scratch.write("new/1.json", shard(1, "a", 1));
  for (const char* next : {"new", "new/1.json"}) {
    EXPECT_THAT(scratch.expect(2, std::string("flopgate compare base ") + next),
                HasSubstr("missing shard 2/2"));
  }
  scratch.expect(0, "flopgate compare base/1.json new/1.json");
  scratch.write("new/2.json", shard(2, "b", 2));
  EXPECT_THAT(scratch.expect(1, "flopgate compare base new"), HasSubstr("1 slower, 1 same"));
  EXPECT_THAT(scratch.expect(1, "cat new/* | flopgate compare base -"),
              HasSubstr("1 slower, 1 same"));
}

TEST_F(Compare, FamiliesInOneFileOrTwo) {
  scratch.write("one.json", file({row("memcpy/8", 10), row("memcpy/64", 20), row("copy/8", 30),
                                  row("copy/64", 5), row("other", 1)}));
  scratch.write("two.json", file({row("copy/8", 10), row("copy/64", 20)}));
  const std::string families = " --base-family memcpy --new-family copy --format csv";
  EXPECT_THAT(scratch.expect(1, "flopgate compare one.json" + families),
              AllOf(HasSubstr("[memcpy vs. copy]/8,slower"),
                    HasSubstr("[memcpy vs. copy]/64,faster"), Not(HasSubstr("other"))));
  scratch.expect(0, "flopgate compare one.json two.json" + families);
}

TEST_F(Compare, RealFiles) {
  const std::filesystem::path folder = FLOPGATE_SOURCE_DIR "/../shared/results/public";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no " << folder;
  std::filesystem::create_directory_symlink(folder, scratch.path / "p");
  struct Expected {
    const char* files;
    int code;
    const char* words;
  };
  const Expected all[] = {{"p/*test_ref* p/*test_cmp*", 0, "88 same, 38 skipped"},
                          {"p/*arm64_2024* p/*arm64_2025*", 0, "PASS"},
                          {"p/*m1_before* p/*m1_after*", 1, "1 slower"},
                          {"p/*minsky_a* p/*minsky_b*", 3, "20 CPUs against 1"},
                          {"p/abeimler*", 3, "different machines"},
                          {"p/*linux_aarch64* p/*x86_cycles*", 3, "different machines"},
                          {"p/*truncated* p/*minsky_a*", 2, ":219:5: cut off"},
                          {"p/*errors* p/*errors*", 1, "1 failed, 3864 same"},
                          {"p/*time_reps* p/*time_reps*", 0, "26 same"},
                          {"p/*v195* p/*converted*", 3, "221 added, 154 removed"}};
  for (const auto& [files, code, words] : all) {
    EXPECT_THAT(scratch.expect(code, std::string("flopgate compare ") + files), HasSubstr(words));
  }
  scratch.expect(0,
                 "for f in p/*.json; do case $f in *truncated*|*errors*) ;; *) flopgate compare $f "
                 "- <$f || exit; esac; done");
}

}  // namespace
}  // namespace flopgate::testing
