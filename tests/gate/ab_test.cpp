#include "tests/gate/scripted.hpp"

namespace flopgate::testing {
namespace {

class Ab : public Scripted {
 protected:
  const std::string command = "ab " FLOPGATE_BIN_DIR "/scripted-bench " FLOPGATE_BIN_DIR
                              "/scripted-bench --base-arg=--script=old --new-arg=--script=new ";

  std::string ab(int code, const std::string& base, const std::string& next,
                 const std::string& options = "") const {
    write("old", base);
    write("new", next);
    return gate(code, command + options);
  }

  void expect_no_survivor() const {
    // Orphans stay zombies where nothing reaps them, as in a container.
    expect(
        0,
        "for pid in $(cat new.pids); do for try in $(seq 500); do "
        "grep -qs '^State:.[^Z]' /proc/$pid/status || continue 2; sleep 0.01; done; exit 1; done");
  }
};

TEST_F(Ab, TightDeviceCasesPassAfterThreePairsAndNoOtherProcess) {
  EXPECT_THAT(ab(0, "a 1\nb 2\n", "a 1\nb 2.01\n", "--threshold 1%"), HasSubstr("2 same"));
  EXPECT_EQ(processes("old"), 3);
  EXPECT_EQ(processes("new"), 3);
}

TEST_F(Ab, ASlowdownIsConfirmedAndReproducible) {
  const std::string report = ab(1, "a 1\nb 2\nc 3\n", "a 1\nb 2.4\nc 2\n");
  EXPECT_THAT(report, HasSubstr("+20.0% b/manual_time"));
  EXPECT_THAT(report, HasSubstr("1 faster"));
  EXPECT_THAT(report, HasSubstr("--filter '^(b/manual_time)$'"));
  EXPECT_EQ(processes("new"), 4);
}

TEST_F(Ab, EachProcessHasAnotherHeapLayoutAndNoTraceOfThatIsSaved) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer keeps a heap for each size";
#endif
  ab(1, "a 1 heap\n", "a 2 heap\n", "--save s -- --benchmark_context=mine=kept");
  expect(0, "test $(cat old.heap new.heap | sort -u | wc -l) -ge 4");
  EXPECT_THAT(read("s/new.json"), HasSubstr("kept"));
  EXPECT_THAT(read("s/new.json"), ::testing::Not(HasSubstr("padding")));
}

TEST_F(Ab, CompareOnSavedSamplesGivesTheSameVerdict) {
  ab(1, "a 1\nb 2\nc 1\nd 1\n", "a 1\nb 2.4\nc 1 skip\nd 1 hot\ne 1\n", "--save s -o ab.csv");
  gate(1, "compare s/base.json s/new.json -o compare.csv");
  EXPECT_EQ(read("ab.csv"), read("compare.csv"));
}

TEST_F(Ab, ShardsSplitEvenlyKeepPeersTogetherAndMerge) {
  std::string cases = "context flopgate_peer_vendor 1\n";
  for (const char* size : {"1", "2", "3", "4"}) {
    cases += std::string("op/cpu/ours/") + size + " 1\nop/cpu/vendor/" + size + " 1\n";
  }
  for (const std::string shard : {"1", "2"}) {
    const std::string csv = ab(0, cases, cases, "--format csv --save s --shard " + shard + "/2");
    for (const std::string size : {"1", "2", "3", "4"}) {
      EXPECT_EQ(csv.find("ours/" + size) == csv.npos, csv.find("vendor/" + size) == csv.npos);
    }
    expect(0, "for side in base new; do mkdir -p $side.d; mv s/$side.json $side.d/" + shard +
                  ".json; done");
  }
  EXPECT_THAT(gate(0, "compare base.d new.d"), HasSubstr("4 same, 4 not gated"));
  EXPECT_THAT(ab(0, cases, cases, "--shard 9/9"), HasSubstr("this one has none"));
  EXPECT_THAT(ab(2, cases, cases, "--shard 3/2"), HasSubstr("--shard takes I/N"));
}

TEST_F(Ab, ACrashIsNamedAndTheRestAreJudged) {
  const std::string report = ab(1, "a 1\nb 1\nc 1\nd 1\n", "a 1 crash\nb 1\nc 1 crash\nd 1\n");
  EXPECT_THAT(report, HasSubstr("2 failed, 2 same"));
  EXPECT_THAT(report, HasSubstr("c/manual_time 1.00 ms; crashed (Killed)"));
}

TEST_F(Ab, AHangIsNamedAndLeavesNoProcess) {
  const std::string report = ab(1, "a 1\nb 1\nc 1\n", "a 1\nb 1 hang\nc 1\n", "--timeout 2");
  EXPECT_THAT(report, HasSubstr("b/manual_time 1.00 ms; hung"));
  EXPECT_THAT(report, HasSubstr("2 same"));
  expect_no_survivor();
}

TEST_F(Ab, AnInterruptLeavesNoProcessAndNoFile) {
  write("old", "a 1\n");
  write("new", "a 1 hang\n");
  expect(130, "flopgate " + command +
                  "-o out.json & "
                  "until [ -s new.pids ]; do sleep 0.01; done; kill -INT $!; wait $!");
  expect_no_survivor();
  EXPECT_FALSE(std::filesystem::exists(path / "out.json"));
}

TEST_F(Ab, NamesWithRegexCharactersAndRepeatedNamesWork) {
  const std::string odd = R"(f<int*>(a|b)[0]{1}+?.^$\x')";
  const std::string report = ab(1, odd + " 1\ntwice 1\ntwice 2\n", odd + " 2\ntwice 1\ntwice 3\n");
  EXPECT_THAT(report, HasSubstr("+100% " + odd));
  EXPECT_THAT(report, HasSubstr("+50.0% twice/manual_time #2"));
}

TEST_F(Ab, ANewSkipFailsButARemovedCaseDoesNot) {
  ab(1, "a 1\nb 1\n", "a 1\nb 1 skip\n");
  ab(0, "a 1\nb 1\n", "a 1\n");
  EXPECT_THAT(ab(3, "a 1\n", "b 1\n"), HasSubstr("No case is on both sides"));
}

TEST_F(Ab, ThrottledSamplesAreMeasuredAgain) {
  EXPECT_THAT(ab(0, "a 1\n", "a 1 hot\n"), HasSubstr("1 same"));
  EXPECT_EQ(processes("new"), 5);
  EXPECT_THAT(ab(3, "a 1\n", "a 2 throttled=1\n"), HasSubstr("throttled each time"));
}

TEST_F(Ab, ASpentBudgetGivesNoInventedVerdict) {
  EXPECT_THAT(ab(3, "a 1\n", "a 1\n", "--budget 0.000001"), HasSubstr("Raise --budget"));
}

TEST_F(Ab, BadUsageIsExplained) {
  EXPECT_THAT(gate(2, "ab nothing /bin/true"), HasSubstr("neither an executable"));
  EXPECT_THAT(gate(2, "ab /bin/true /bin/true"), HasSubstr("is it a Google Benchmark program"));
  EXPECT_THAT(ab(2, "", "", "--filter '('"), HasSubstr("not a regular expression"));
  EXPECT_THAT(ab(2, "", "", "--budget soon"), HasSubstr("--budget takes a time"));
  EXPECT_THAT(ab(2, "", "", "-- --benchmark_filter=a"), HasSubstr("use --filter"));
}

TEST_F(Ab, CalibrationCountsCatchesAndMisses) {
  write("cases", "a 1\nb 2\n");
  for (const std::string gated : {"ab", "check"}) {
    const std::string calibrate =
        "calibrate " + gated + " --bench scripted-bench --runs 2 --planted-runs 2 ";
    const std::string report = gate(0, calibrate);
    EXPECT_THAT(report, HasSubstr("Same code, 2 runs: 0 blamed"));
    EXPECT_THAT(report, HasSubstr("2 runs: 2 caught, 0 blamed"));
    EXPECT_THAT(gate(0, calibrate + "--slowdown 1% --load none"), HasSubstr("2 runs: 0 caught"));
  }
}

}  // namespace
}  // namespace flopgate::testing
