#include "tests/gate/scripted.hpp"

namespace flopgate::testing {
namespace {

class Check : public Scripted {
 protected:
  static constexpr const char* kFile = "baselines/gpu-one/scripted-bench.json";

  std::string on(const std::string& command, int code, const std::string& cases,
                 const std::string& device = "GPU-One") const {
    write("cases", "context flopgate_device " + device + '\n' + cases);
    write("cases.log", "");
    return gate(code, command + " --bench scripted-bench");
  }
};

TEST_F(Check, AWrongKernelAndATwiceAsSlowOneFailTheRealPipeline) {
  const std::string options =
      " --bench pipeline-bench --filter /mine/ --threshold 40% -- --m=2 --n=16 --k=256";
  gate(0, "record" + options);
  gate(0, "check" + options);
  EXPECT_THAT(expect(1, "KERNEL=wrong flopgate check" + options), HasSubstr("wrong result"));
  EXPECT_THAT(expect(1, "KERNEL=slow flopgate check" + options), HasSubstr("1 slower"));
}

TEST_F(Check, AFirstRecordHasNoOldBaselineToName) {
  EXPECT_THAT(on("record", 0, "a 1\n"), Not(HasSubstr("old baseline")));
  EXPECT_THAT(on("record", 0, "a 1\n"), HasSubstr("the old baseline"));
}

TEST_F(Check, PassesInTwoProcessesAndConfirmsASuspectInAThird) {
  on("record", 0, "a 1\nb 2\n");
  EXPECT_EQ(processes("cases"), 5);
  on("check", 0, "a 1\nb 2\n");
  EXPECT_EQ(processes("cases"), 2);
  EXPECT_THAT(on("check --save new.json", 1, "a 1\nb 4\n"), HasSubstr("+100% b/manual_time"));
  EXPECT_EQ(processes("cases"), 3);
  gate(1, std::string("compare ") + kFile + " new.json");
}

TEST_F(Check, AControlCancelsTheMachineButNotTheCode) {
  on("record", 0, "a 1 control_seconds=1\nb 2 control_seconds=1\n");
  on("check", 0, "a 1.3 control_seconds=1.3\nb 2.6 control_seconds=1.3\n");
  on("check", 1, "a 1.5 control_seconds=1.3\nb 2.6 control_seconds=1.3\n");
  on("check", 1, "a 0.92 control_seconds=0.8\nb 1.6 control_seconds=0.8\n");
  on("check", 1, "a 3 control_seconds=1\nb 6 control_seconds=1\n");
}

TEST_F(Check, ABaselineCaseMustRun) {
  on("record", 0, "a 1\nb 2\n");
  EXPECT_THAT(on("check", 1, "a 1\n"), HasSubstr("did not run"));
  on("check", 1, "a 1\nb 2 skip\n");
  on("check --filter ^a/", 0, "a 1\n");
  on("check", 0, "a 1\nb 2\nc 3\n");
  on("check --shard 1/2", 0, "a 1\n");
  on("check --shard 2/2", 1, "a 1\n");
}

TEST_F(Check, CannotJudgeWithoutThisMachinesBaseline) {
  EXPECT_THAT(on("check", 3, "a 1\n"), HasSubstr("Run `flopgate record`"));
  on("check", 1, "a 1 wrong\n");
  on("record", 0, "a 1\nexact 1 count:bytes=8\n");
  on("check", 3, "a 1\nexact 1 count:bytes=8\n", "GPU-Two");
  on("check --only-recorded", 0, "a 9\nexact 1 count:bytes=8\n", "GPU-Two");
  on("check --allow-different-machine", 0, "a 1\nexact 1 count:bytes=8\n", "GPU-Two");
  on("check --allow-different-machine", 1, "a 2\nexact 1 count:bytes=8\n", "GPU-Two");
}

TEST_F(Check, CountsAreExactOnAnyMachineAndNeverTimed) {
  on("record", 0, "a 1 count:bytes=1000000 count:calls=0\n");
  const std::string stored = read("baselines/any/scripted-bench.json");
  on("check", 0, "a 50 count:bytes=1000000 count:calls=0\n", "GPU-Two");
  EXPECT_EQ(processes("cases"), 1);
  EXPECT_THAT(on("check", 1, "a 1 count:bytes=1000001 count:calls=0\n"),
              HasSubstr("1000000 -> 1000001"));
  on("check", 1, "a 1 count:bytes=5 count:calls=1\n");
  on("check", 1, "a 1 count:bytes=1000000\n");
  on("record", 0, "a 7 count:bytes=1000000 count:calls=0\n", "GPU-Two");
  EXPECT_EQ(read("baselines/any/scripted-bench.json"), stored);
}

TEST_F(Check, ReportsVersionsAndStaleBaselinesButNeverFailsAPeer) {
  on("record", 0, "context flopgate_peer_vendor 1.0\nop/x/ours 1\nop/x/vendor 1\n");
  const std::string report =
      on("check", 0, "context flopgate_peer_vendor 2.0\nop/x/ours 0.5\nop/x/vendor 3\n");
  EXPECT_THAT(report, HasSubstr("The peer vendor changed from 1.0 to 2.0"));
  EXPECT_THAT(report, HasSubstr("stale for 1 faster case"));
}

TEST_F(Check, ThrottlingIsNeitherStoredNorBlamed) {
  on("record", 0, "a 1 hot\n");
  EXPECT_THAT(read(kFile), Not(HasSubstr("throttled")));
  on("check", 0, "a 1 hot\n");
}

TEST_F(Check, RecordPrintsWhatItAcceptsAndKeepsTheOtherCases) {
  on("record", 0, "a 1\nb 2\n");
  const std::string report = on("record --filter ^a/", 0, "a 1.5\nb 9\n");
  EXPECT_THAT(report, HasSubstr("+50.0% a/manual_time"));
  EXPECT_THAT(report, HasSubstr("recorded as the new baseline"));
  on("check", 0, "a 1.5\nb 2\n");
  on("record", 0, "a 1.5\n");
  on("check", 0, "a 1.5\n");
}

TEST_F(Check, AFailedOrInterruptedRecordLeavesTheOldBaseline) {
  on("record", 0, "a 1\nb 2\n");
  const std::string stored = read(kFile);
  EXPECT_THAT(stored, Not(HasSubstr("host_name")));
  EXPECT_THAT(on("record", 1, "a 5\nb 2 wrong\n"), HasSubstr("Nothing was recorded"));
  on("record", 1, "a 5\nb 2 crash\n");
  on("record --filter nothing", 2, "a 5\n");
  on("record --if-missing", 0, "a 5\n");
  write("cases", "context flopgate_device GPU-One\na 5\nb 2 hang\n");
  expect(143,
         "flopgate record --bench scripted-bench & "
         "until [ -s cases.pids ]; do sleep 0.01; done; kill $!; wait $!");
  EXPECT_EQ(read(kFile), stored);
}

TEST_F(Check, TheBenchAndTheGateCutTheSameShard) {
  write("shapes", "2 16 8\n2 16 80\n3 16 8\n4 8 8\n");
  gate(0,
       "record --bench pipeline-bench --shard 2/3 --processes 2 --save part.json -- "
       "--shapes=shapes");
  const std::string recorded = expect(0, "grep -o '\"gemm/[^\"]*' part.json | cut -c2- | sort -u");
  EXPECT_THAT(recorded, HasSubstr("/mine/"));
  const std::string run = "pipeline-bench --shapes=shapes --shard=2/3 --benchmark_list_tests";
  EXPECT_EQ(expect(0, run + " 2>/dev/null | sort"), recorded);
}

TEST_F(Check, ShardsRecordingAtOnceLoseNothing) {
  const std::string cases = "a 1\nb 1\nc 1\nd 1\ne 1\nf 1\n";
  write("cases", "context flopgate_device GPU-One\n" + cases);
  expect(
      0,
      "for i in 1 2 3 4 5 6; do flopgate record --bench scripted-bench --shard $i/6 & done; wait");
  EXPECT_THAT(on("check", 0, cases), HasSubstr("6 same"));
}

TEST_F(Check, ADamagedBaselineIsNamedAndCanBeRecordedAgain) {
  write(kFile, "<<<<<<< ours\n");
  EXPECT_THAT(on("check", 2, "a 1\n"), HasSubstr(kFile));
  on("record --filter a", 2, "a 1\n");
  on("record", 0, "a 1\n");
}

TEST_F(Check, ARenamedProgramFindsItsBaselineAndAnotherProgramDoesNot) {
  on("record", 0, "a 1\nb 2\n");
  expect(0, "ln -s \"$(command -v scripted-bench)\" renamed");
  write("cases", "context flopgate_device GPU-One\na 1\nb 3\n");
  gate(1, "check --bench renamed");
  write("cases", "context flopgate_device GPU-One\nx 1\n");
  EXPECT_THAT(gate(3, "check --bench renamed"), HasSubstr("There is no baseline"));
}

}  // namespace
}  // namespace flopgate::testing
