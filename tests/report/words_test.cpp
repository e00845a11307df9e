#include "tools/report/words.hpp"

#include <gmock/gmock.h>

#include "tools/report/escape.hpp"
#include "tools/report/table.hpp"

namespace flopgate::report {
namespace {

TEST(Words, TimesHaveThreeDigitsAndAUnit) {
  EXPECT_EQ(format_seconds(2.7e-3), "2.70 ms");
  EXPECT_EQ(format_seconds(999.7e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(99.96e-9), "100 ns");
  EXPECT_EQ(format_seconds(3.1e-10), "0.310 ns");
  EXPECT_EQ(format_seconds(4321), "4320 s");
  EXPECT_EQ(format_seconds(0), "0 s");
}

TEST(Words, Quantities) {
  EXPECT_EQ(format_rate(5.21e13, "FLOP/s"), "52.1 TFLOP/s");
  EXPECT_EQ(format_count(1234567), "1234567");
  EXPECT_EQ(format_error(3.44e-7), "3.4e-7");
  EXPECT_EQ(format_error(1e-16), "1.0e-16");
  EXPECT_EQ(format_factor(0.00123), "0.00123x");
  EXPECT_EQ(format_change(1.123), "+12.3%");
  EXPECT_EQ(format_change(2.5), "+150%");
  EXPECT_EQ(format_change(1.0001), "+0.01%");
}

TEST(Words, CutsAndWrapsAtCodePoints) {
  EXPECT_EQ(shorten("\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9", 5), "\u00e9\u00e9...");
  EXPECT_THAT(wrap("one two three\nunbreakable", 7),
              ::testing::ElementsAre("one two", "three", "unbreakable"));
}

TEST(Table, OneTooWideForThePageContinuesBelowWithItsKeys) {
  const std::string a(60, 'a');
  const std::string b(60, 'b');
  const Table table{"",
                    {{"key", Column::words}, {"x", Column::words}, {"y", Column::words}},
                    {{{"row"}, {a}, {b}}},
                    1};
  EXPECT_EQ(table_text(table), "  key  x\n  row  " + a + "\n\n  key  y\n  row  " + b + "\n");
}

TEST(Escape, ControlCharactersAreSpelledOut) {
  EXPECT_EQ(printable("a\nb\x1b[0m\xc2\x9b\u00e9\xff"), "a\\nb\\x1b[0m\\x9b\u00e9\uFFFD");
}

TEST(Escape, CsvHoldsNoFormula) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(" @x"), "' @x");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
  EXPECT_EQ(table_csv({"", {{"x"}, {"y"}}, {{{.number = -1.5}, {"-1.5"}}}}), "x,y\n-1.5,'-1.5\n");
}

TEST(Escape, MarkdownProseKeepsItsOwnCodeAndMentionsNobody) {
  EXPECT_EQ(markdown_text("Run `flopgate ab`, then ask @me about <b> (5%)."),
            "Run `flopgate ab`, then ask `@me` about `<b>` (5%).");
  EXPECT_EQ(markdown_text("On cpu_time."), "On `cpu_time`.");
  EXPECT_EQ(markdown_code("`x`"), "`` `x` ``");
  EXPECT_EQ(markdown_block("```\n", "sh"), "````sh\n```\n````\n");
}

TEST(Escape, LogsHoldNoRunnerCommand) {
  EXPECT_EQ(log_text("::a::b\n  ::c\nstd::d ##[e]"), "\\::a::b\n  \\::c\nstd::d ##\\[e]");
}

}  // namespace
}  // namespace flopgate::report
