#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/report/fixtures.hpp"
#include "tools/report/annotations.hpp"
#include "tools/report/escape.hpp"
#include "tools/report/render.hpp"
#include "tools/report/table.hpp"
#include "tools/report/words.hpp"

namespace flopgate::report::testing {
namespace {

using judge::Outcome;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

judge::Verdict awkward_verdict() {
  judge::Verdict verdict = failing_verdict();
  verdict.cases.clear();
  for (const std::string& name : awkward_names()) {
    verdict.cases.push_back(timed(name, Outcome::slower, 2));
    verdict.cases.back().detail = name;
    verdict.notes.push_back(name);
  }
  return verdict;
}

TEST(VerdictText, VerdictFirstWorstNextCommandLast) {
  EXPECT_EQ(render(failing_verdict(), Format::text), R"(FAIL: 2 slower, 1 failed, 1 faster, 2 same
  Three cases fail.

Slower (2)
    +100%  worst
             1.00 ms -> 2.00 ms (+98.0% to +102%)
   +10.0%  mild
             1.00 ms -> 1.10 ms (+8.0% to +12.0%)

Failed (1)
  wrong
    C[0] is NaN

Faster (1)
   -50.0%  quick
             1.00 ms -> 500 us (-52.0% to -48.0%)

Base: old.json
New:  new.json
Gate: Threshold 5%; geometric mean +10.0%; judged on cpu_time.
Note: CPU scaling was on.

To reproduce:
  flopgate ab main --filter worst
)");
}

TEST(VerdictText, ProseStaysWithinThePage) {
  judge::Verdict verdict = failing_verdict();
  for (int i = 0; i < 60; ++i) verdict.reason += " and so on";
  verdict.cases[1].detail = verdict.notes[0] = verdict.reason;
  verdict.cases[1].name =
      "gemm/cuda/cublas/f16f32/nnn/m:16896/n:4096/k:4096/beta:1/cache:warm/manual_time";
  for (const std::string& line : run::lines_of(render(verdict, Format::text))) {
    EXPECT_LE(line.size(), kPageWidth) << line;
  }
}

TEST(VerdictText, NamesDriveNeitherTerminalNorRunner) {
  const std::string text = render(awkward_verdict(), Format::text);
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, Not(HasSubstr("##[")));
  EXPECT_THAT(text, Not(::testing::ContainsRegex("\n *::")));
}

TEST(VerdictText, CountsShowInFullAndNeverAsTimes) {
  judge::Verdict verdict = failing_verdict();
  verdict.cases = {timed("emulated", Outcome::slower, 1000001.0 / 1000000)};
  judge::CaseVerdict& c = verdict.cases[0];
  c.metric = "count:calls";
  c.low = c.high = c.ratio;
  c.base_samples = {1000000};
  c.new_samples = {1000001};
  EXPECT_THAT(render(verdict, Format::text),
              HasSubstr("+0.0001%  emulated\n             1000000 -> 1000001; count:calls\n"));
}

TEST(Verdict, AcceptedSlowdownsShowTheirReasonInEveryFormat) {
  judge::Verdict verdict = failing_verdict();
  verdict.cases[1].fails_gate = false;
  verdict.cases[1].accepted = "needed for accuracy";
  for (const auto& [name, format] : kFormatNames) {
    EXPECT_THAT(render(verdict, format), HasSubstr("needed for accuracy")) << name;
  }
  EXPECT_THAT(render(verdict, Format::text),
              StartsWith("FAIL: 1 slower, 1 failed, 1 faster, 2 same, 1 accepted slowdown\n"));
}

TEST(Verdict, TheTallyAgreesWithTheSectionsOnPeers) {
  judge::Verdict verdict{.overall = judge::Overall::pass,
                         .cases = {timed("slow peer", Outcome::slower, 2),
                                   {.name = "new peer", .outcome = Outcome::added}}};
  for (judge::CaseVerdict& c : verdict.cases) c.gated = c.fails_gate = false;
  EXPECT_THAT(render(verdict, Format::text),
              ::testing::AllOf(StartsWith("PASS: 1 added, 1 not gated\n"), HasSubstr("Added (1)"),
                               HasSubstr("Changed, but not gated (1)")));
}

TEST(VerdictJson, HoldsTheContractWithNullForTheUnknown) {
  const auto json = nlohmann::json::parse(render(failing_verdict(), Format::json));
  EXPECT_EQ(json["verdict"], "fail");
  ASSERT_EQ(json["cases"].size(), 6);
  const auto& worst = json["cases"][4];
  EXPECT_EQ(worst["name"], "worst");
  EXPECT_EQ(worst["verdict"], "slower");
  EXPECT_EQ(worst["base_seconds"], 1e-3);
  EXPECT_EQ(worst["new_seconds"], 2e-3);
  EXPECT_EQ(worst["ratio"], 2);
  EXPECT_EQ(worst["low"], 1.98);
  EXPECT_EQ(worst["high"], 2.02);
  for (const char* key : {"base_seconds", "new_seconds", "ratio", "low", "high"}) {
    EXPECT_TRUE(json["cases"][3].at(key).is_null()) << key;
  }
  EXPECT_EQ(nlohmann::json::parse(render(awkward_verdict(), Format::json))["cases"][7]["name"],
            "two\nlines");
  EXPECT_EQ(nlohmann::json::parse(render(judge::Verdict{}, Format::json))["verdict"],
            "cannot_judge");
}

TEST(VerdictCsv, HasALineForEachCase) {
  const auto lines = run::lines_of(render(failing_verdict(), Format::csv));
  ASSERT_EQ(lines.size(), 7);
  EXPECT_EQ(lines[5], "worst,slower,0.001,0.002,2,1.98,2.02,0.05,cpu_time,true,true,,");
  EXPECT_EQ(run::lines_of(render(awkward_verdict(), Format::csv)).size(),
            awkward_names().size() + 1);
}

TEST(VerdictMarkdown, FitsACommentHoweverLargeAndKeepsEverySection) {
  judge::Verdict verdict = failing_verdict();
  const std::string padding(400, '`');
  for (int i = 0; i < 3000; ++i) {
    verdict.cases.push_back(timed(fmt::format("{}{}", i, padding), Outcome::slower, 1.2));
    verdict.notes.push_back(padding);
    verdict.gate_changes.push_back({"flopgate.toml", padding});
  }
  verdict.reason = verdict.base_source = verdict.new_source = std::string(100000, '`');
  const std::string markdown = render(verdict, Format::markdown);
  EXPECT_LE(markdown.size(), kMarkdownBytes);
  for (const char* part :
       {"#### The gate itself changed", "#### Slower (3002)", "`worst`", "`wrong`", "`quick`",
        "more; the HTML and CSV", "flopgate ab main --filter worst"}) {
    EXPECT_THAT(markdown, HasSubstr(part));
  }
}

TEST(VerdictMarkdown, NamesStayTextInGitHubsParser) {
  const Scratch scratch;
  if (!scratch.has_program("cmark-gfm")) GTEST_SKIP() << "cmark-gfm is not installed";
  scratch.write("a.md", render(awkward_verdict(), Format::markdown));
  const std::string html =
      scratch.shell("cmark-gfm --unsafe -e table -e autolink -e strikethrough a.md").out;
  for (const std::string& name : awkward_names()) {
    EXPECT_THAT(html,
                HasSubstr(fmt::format("<td><code>{}</code></td>\n<td align=\"right\"><strong>+100%",
                                      xml_text(name))));
  }
  for (const char* markup : {"<b ", "<script", "<!--", "<a ", "<strong>bold"})
    EXPECT_THAT(html, Not(HasSubstr(markup)));
}

TEST(VerdictJunit, CountsWhatFailsTheGate) {
  EXPECT_THAT(render(failing_verdict(), Format::junit),
              HasSubstr(R"(tests="6" failures="2" errors="1" skipped="0")"));
  EXPECT_THAT(render(judge::Verdict{.reason = "no baseline"}, Format::junit),
              HasSubstr(R"(<error message="CANNOT JUDGE: no baseline">)"));
}

TEST(VerdictJunit, NamesStayTextInAnXmlParser) {
  const Scratch scratch;
  if (!scratch.has_program("xmllint")) GTEST_SKIP() << "xmllint is not installed";
  scratch.write("a.xml", render(awkward_verdict(), Format::junit));
  for (std::size_t i = 0; i < awkward_names().size(); ++i) {
    const run::Exit exit =
        scratch.shell(fmt::format("xmllint --xpath 'string(//testcase[{}]/@name)' a.xml", i + 1));
    EXPECT_THAT(run::lines_of(exit.out), ::testing::ElementsAre(printable(awkward_names()[i])))
        << exit.log;
  }
}

TEST(Annotations, NameTheWorstAndCountTheRest) {
  const auto lines = run::lines_of(github_annotations(failing_verdict()));
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0],
            "::error title=worst::slower, +100%25: 1.00 ms -> 2.00 ms (+98.0%25 to +102%25)");
  const auto many = run::lines_of(github_annotations(awkward_verdict()));
  ASSERT_EQ(many.size(), 10);
  EXPECT_THAT(many[0], StartsWith("::error title=BM_sort<std%3A%3Apair<int%2C float>>/8::"));
  EXPECT_THAT(many, ::testing::Each(StartsWith("::error title=")));
  EXPECT_THAT(many[9], HasSubstr("5 more"));
}

}  // namespace
}  // namespace flopgate::report::testing
