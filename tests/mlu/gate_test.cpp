// `flopgate check` against the committed counts, with the real kernels and with a wasteful one.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace {

using testing::AllOf;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::Not;

/// Becomes `flopgate check`, with its report on standard error, where EXPECT_EXIT reads.
[[noreturn]] void check(const std::string& bench, const char* suite) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execl(FLOPGATE_BIN_DIR "/flopgate", "flopgate", "check", "--bench",
        (FLOPGATE_BIN_DIR "/" + bench).c_str(), "--baselines", FLOPGATE_SOURCE_DIR "/baselines",
        "--suite", suite, "--repetitions", "1", "--filter", "/mlu-emu/", nullptr);
  std::abort();
}

TEST(MluGate, TheCommittedCountsAreCurrent) {
  for (const char* suite : {"quick", "classic", "mlu"}) {
    // A saving passes the gate, but left unrecorded it would hide the next extra copy.
    EXPECT_EXIT(check("flopgate-bench", suite), ExitedWithCode(0),
                AllOf(HasSubstr(" same"), Not(HasSubstr(" faster")), Not(HasSubstr(" added"))))
        << "if the change is meant: flopgate record --suite " << suite << " --filter mlu-emu";
  }
}

TEST(MluGate, OneExtraCopyFailsCheck) {
  EXPECT_EXIT(
      check("mlu_extra_copy_bench", "quick"), ExitedWithCode(1),
      AllOf(HasSubstr("2 slower, 2 same"), HasSubstr("mlu-emu/auto/f16/ttt/m:4/n:128/k:128"),
            HasSubstr("count:calls"), HasSubstr("count:gdram2nram_bytes")));
}

}  // namespace
