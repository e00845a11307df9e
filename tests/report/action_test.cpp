// The scripts of the reusable action, run as its steps run them.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/report/comments_api.hpp"
#include "tests/report/fixtures.hpp"
#include "tools/report/render.hpp"

namespace flopgate::report::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string script(const char* name) {
  return fmt::format("'{}/.github/actions/gate/{}'", FLOPGATE_SOURCE_DIR, name);
}

TEST(ActionGuard, RunsAForkOnlyOnAHostedRunnerWithAReadOnlyToken) {
  const Scratch scratch;
  const auto allows = [&](const char* event, const char* head, const char* runner) {
    return scratch
        .shell(fmt::format("GITHUB_REPOSITORY=us/x GITHUB_EVENT_NAME={} HEAD_REPOSITORY={} "
                           "RUNNER_ENVIRONMENT={} {}",
                           event, head, runner, script("guard.sh")))
        .ok();
  };
  EXPECT_TRUE(allows("pull_request", "them/x", "github-hosted"));
  EXPECT_TRUE(allows("pull_request", "us/x", "self-hosted"));
  EXPECT_TRUE(allows("push", "", "self-hosted"));
  EXPECT_FALSE(allows("pull_request", "them/x", "self-hosted"));
  EXPECT_FALSE(allows("pull_request", "", "self-hosted"));
  EXPECT_FALSE(allows("pull_request_target", "them/x", "github-hosted"));
  EXPECT_FALSE(allows("workflow_run", "them/x", "github-hosted"));
}

// A repository with a baseline on main and a branch. Its cases are exact counts, so no verdict
// depends on the machine.
class ActionGate : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!scratch_.shell("flopgate-bench --benchmark_list_tests --benchmark_filter=mlu-emu").ok()) {
      GTEST_SKIP() << "this build has no emulated cases";
    }
    scratch_.write("project/.gitignore", "bench\n");
    in_project(R"sh(
        git init -q -b main && git config user.name a && git config user.email a@a.invalid
        cp "$(command -v flopgate-bench)" bench
        flopgate record --bench ./bench --filter mlu-emu/classic && rm bench
        git add . && git commit -qm base && git switch -qc branch)sh");
  }

  void in_project(const std::string& commands) {
    const run::Exit exit = scratch_.shell("set -e; cd project\n" + commands);
    ASSERT_TRUE(exit.ok()) << exit.log;
  }

  run::Exit gate(const std::string& inputs) {
    scratch_.write("summary", "");
    scratch_.write("output", "");
    return scratch_.shell(fmt::format(
        R"sh(
        export RUNNER_TEMP=$PWD XDG_CACHE_HOME=$PWD GITHUB_OUTPUT=$PWD/output
        export GITHUB_STEP_SUMMARY=$PWD/summary GATE_PROGRAM=flopgate
        export GATE_COMMAND=check GATE_BASE=main GATE_THRESHOLD= GATE_CANNOT_JUDGE=fail
        export GATE_BUILD='cp "$(command -v flopgate-bench)" bench' GATE_BENCH=./bench
        export GATE_ARGUMENTS='--filter
                               mlu-emu/classic|no such case'
        cd project && {} {})sh",
        inputs, script("gate.sh")));
  }

  Scratch scratch_;
};

TEST_F(ActionGate, PassesButShowsThatThePullRequestLoosenedItsGate) {
  scratch_.write("project/flopgate.json", R"({"threshold": "50%"})");
  in_project("git add . && git commit -qm loosen");
  for (const char* inputs : {"GATE_COMMAND=check", "GATE_COMMAND=ab"}) {
    const run::Exit exit = gate(inputs);
    EXPECT_EQ(exit.code, 0) << exit.out << exit.log;
    EXPECT_THAT(exit.out,
                HasSubstr("::warning file=flopgate.json,title=The gate itself changed::"));
    EXPECT_THAT(scratch_.read("summary"),
                ::testing::ContainsRegex("PASS.*the gate itself changed.*threshold 50%"));
    EXPECT_THAT(scratch_.read("output"), ::testing::EndsWith("verdict=pass\n"));
  }
}

TEST_F(ActionGate, FailsWithAnAnnotationWhenACountGrew) {
  in_project(R"(sed -Ei 's/("count:calls": ?)[0-9.]+/\11/' baselines/any/*.json)");
  const run::Exit exit = gate("");
  EXPECT_EQ(exit.code, 1) << exit.out << exit.log;
  EXPECT_THAT(exit.out, HasSubstr("::error title=gemm/mlu-emu/"));
  EXPECT_THAT(scratch_.read("output"), ::testing::EndsWith("verdict=fail\n"));
}

TEST_F(ActionGate, CannotJudgeFailsUnlessAskedToWarn) {
  in_project("git rm -rq baselines");
  EXPECT_EQ(gate("").code, 3);
  EXPECT_EQ(gate("GATE_CANNOT_JUDGE=warn").code, 0);
  EXPECT_THAT(scratch_.read("output"), ::testing::EndsWith("verdict=cannot_judge\n"));
}

TEST_F(ActionGate, SaysWhyItCouldNotRun) {
  for (const auto& [inputs, cause] : {std::pair{"GATE_BASE=origin/absent", "fetch-depth: 0"},
                                      {"GATE_BUILD=false", "The build failed"},
                                      {"GATE_ARGUMENTS=--no-such-flag", "exited with 2"}}) {
    EXPECT_EQ(gate(inputs).code, 2) << inputs;
    EXPECT_THAT(scratch_.read("summary"), HasSubstr(cause));
    EXPECT_THAT(scratch_.read("output"), ::testing::EndsWith("verdict=error\n"));
  }
}

class ActionComment : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!scratch_.has_program("curl") || !scratch_.has_program("jq"))
      GTEST_SKIP() << "needs curl and jq";
  }

  run::Exit comment(const CommentsApi& api, const char* name, const std::string& report) {
    scratch_.write("report.md", report);
    return scratch_.shell(fmt::format("{} '{}' report.md", script("comment.sh"), name),
                          {"GITHUB_API_URL=" + api.url(), "GITHUB_SERVER_URL=" + api.url(),
                           "no_proxy=*", "GITHUB_REPOSITORY=owner/project", "GITHUB_RUN_ID=9",
                           "PULL_REQUEST=7", "GITHUB_TOKEN=writer"});
  }

  Scratch scratch_;
};

TEST_F(ActionComment, IsPostedOnceAndThenUpdatedInPlace) {
  CommentsApi api({150, {"User", "<!-- flopgate ab -->\nquoted by a person"}}, "writer");
  judge::Verdict large = failing_verdict();
  large.cases.resize(5000, timed("a \"name\" $(with) `everything` \\", judge::Outcome::slower, 2));
  const std::string report = render(large, Format::markdown);
  for (const run::Exit& exit :
       {comment(api, "ab", "first"), comment(api, "check", "other"), comment(api, "ab", report)}) {
    EXPECT_EQ(exit.out + exit.log, "");
  }
  const auto comments = api.comments();
  ASSERT_EQ(comments.size(), 152);
  EXPECT_THAT(comments[0].body, HasSubstr("quoted by a person"));
  EXPECT_THAT(comments[150].body, StartsWith("<!-- flopgate ab -->\n" + report));
  EXPECT_THAT(comments[151].body, StartsWith("<!-- flopgate check -->\nother"));
}

TEST_F(ActionComment, OnlyWarnsWhenTheTokenCannotWrite) {
  CommentsApi api({}, "another");
  const run::Exit exit = comment(api, "ab", "report");
  EXPECT_TRUE(exit.ok());
  EXPECT_THAT(exit.out, StartsWith("::warning"));
  EXPECT_TRUE(api.comments().empty());
}

}  // namespace
}  // namespace flopgate::report::testing
