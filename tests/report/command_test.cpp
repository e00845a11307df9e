// `flopgate report` and --publish through the real program.

#include <gmock/gmock.h>

#include "tests/report/fixtures.hpp"
#include "tools/results/write.hpp"

namespace flopgate::report::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Command : public ::testing::Test {
 protected:
  Command() { results::write_run(scratch_.path / "run.json", kernel_run()); }

  void write_wrong_run() const {
    results::Run run = kernel_run();
    run.cases[1] = {.name = run.cases[1].name, .status = results::Status::failed, .message = "bad"};
    results::write_run(scratch_.path / "wrong.json", run);
  }

  Scratch scratch_;
};

TEST_F(Command, ReportReadsAFileAFolderOrStandardInput) {
  for (const char* command :
       {"flopgate report run.json", "flopgate report .", "flopgate report - <run.json"}) {
    const run::Exit exit = scratch_.shell(command);
    EXPECT_EQ(exit.code, 0) << exit.log;
    EXPECT_THAT(exit.out, HasSubstr("small     4.00x")) << command;
  }
}

TEST_F(Command, ReportExitsAsTheContractSays) {
  write_wrong_run();
  EXPECT_EQ(scratch_.shell("flopgate report wrong.json").code, 1);
  EXPECT_EQ(scratch_.shell("flopgate report absent.json").code, 2);
  EXPECT_EQ(scratch_.shell("flopgate report run.json --sheet summary").code, 2);
  EXPECT_EQ(scratch_.shell("flopgate report run.json --filter nothing").code, 3);
}

TEST_F(Command, ColourIsForTerminalsWithoutNoColor) {
  if (!scratch_.has_program("script")) GTEST_SKIP() << "script is not installed";
  const auto on_terminal = [&](const std::string& command) {
    return scratch_.shell("TERM=xterm NO_COLOR= script -qec '" + command + "' /dev/null").out;
  };
  const auto plain = ::testing::AllOf(HasSubstr("4.00x"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(on_terminal("flopgate report run.json"), HasSubstr("\x1b[1;32m4.00x"));
  EXPECT_THAT(on_terminal("NO_COLOR=1 flopgate report run.json"), plain);
  EXPECT_THAT(on_terminal("flopgate report run.json | cat"), plain);
  EXPECT_THAT(on_terminal("flopgate report run.json -o out.txt; cat out.txt"), plain);
}

TEST_F(Command, PublishWritesEveryFormatAndSpeaksToGitHubOnlyThere) {
  write_wrong_run();
  const std::string compare = "flopgate compare run.json wrong.json --publish out";
  EXPECT_THAT(scratch_.shell(compare).out, Not(HasSubstr("::error")));
  for (const char* extension : {"md", "json", "csv", "xml", "html"}) {
    EXPECT_THAT(scratch_.read(std::string("out/verdict.") + extension),
                HasSubstr("gemm/cuda/small"));
  }
  scratch_.write("summary", "earlier\n");
  const run::Exit exit = scratch_.shell("GITHUB_STEP_SUMMARY=summary " + compare);
  EXPECT_EQ(exit.code, 1);
  EXPECT_THAT(exit.out, HasSubstr("\n::error title=gemm/cuda/small/f32/nnn/m%3A64"));
  EXPECT_EQ(scratch_.read("summary"), "earlier\n\n" + scratch_.read("out/verdict.md"));
}

TEST_F(Command, AFailedComparisonEndsWithItsCommand) {
  write_wrong_run();
  const std::string command = "flopgate compare run.json wrong.json --filter 'small|big'";
  EXPECT_THAT(scratch_.shell(command).out,
              ::testing::EndsWith("To reproduce:\n  " + command + "\n"));
}

TEST_F(Command, AnErrorReplacesTheLastPublishedReport) {
  scratch_.write("out/verdict.md", "PASS");
  EXPECT_EQ(scratch_.shell("flopgate compare run.json absent.json --publish out").code, 2);
  EXPECT_THAT(scratch_.read("out/verdict.md"),
              ::testing::AllOf(HasSubstr("CANNOT JUDGE"), HasSubstr("absent.json")));
  EXPECT_THAT(scratch_.read("out/verdict.json"), StartsWith(R"({"verdict":"cannot_judge")"));
}

}  // namespace
}  // namespace flopgate::report::testing
