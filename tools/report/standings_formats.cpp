#include "tools/report/standings_formats.hpp"

#include <fmt/core.h>

#include "tools/report/escape.hpp"
#include "tools/report/junit.hpp"
#include "tools/report/standings_tables.hpp"
#include "tools/report/words.hpp"

namespace flopgate::report {
namespace {

using results::Status;

std::string headline(const Standings& standings) {
  std::string out = counted(standings.cases.size(), "case");
  if (const auto n = standings.count(Status::failed)) out += fmt::format(", {} failed", n);
  if (const auto n = standings.count(Status::skipped)) out += fmt::format(", {} skipped", n);
  return out;
}

std::vector<Table> details(const Standings& standings) {
  std::vector<Table> tables = {limits_table(standings)};
  for (const Family& f : standings.families) tables.push_back(family_table(f, standings.limits));
  tables.push_back(others_table(standings));
  tables.push_back(skips_table(standings));
  return tables;
}

void drop_empty(std::vector<Table>& tables) {
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
}

}  // namespace

// A terminal shows the end of a long report, so the summary and the failures come last.
std::string standings_text(const Standings& standings, bool colour) {
  std::string out = paragraph("", standings.source + ": " + headline(standings));
  for (const auto& [label, value] : standings.facts) {
    out += paragraph(fmt::format("  {:9} ", shorten(printable(label), 30)), value);
  }
  for (const std::string& note : standings.notes) out += paragraph("Note: ", note);
  std::vector<Table> tables = details(standings);
  tables.push_back(summary_table(standings));
  drop_empty(tables);
  for (const Table& table : tables) out += '\n' + table_text(table, colour);
  const Table failures = failures_table(standings);
  if (!failures.rows.empty()) out += '\n' + paint(failures.title, Ink::red, colour) + '\n';
  for (const std::vector<Cell>& row : failures.rows) {
    out += "  " + printable(row[0].text) + '\n' + paragraph("    ", row[1].text);
  }
  return out;
}

// A comment is cut at its end, so there they come first.
std::string standings_markdown(const Standings& standings) {
  Table about{
      "Run", {{"fact", Column::words}, {"value", Column::words}}, {{{"file"}, {standings.source}}}};
  for (const auto& [label, value] : standings.facts) about.rows.push_back({{label}, {value}});
  for (const std::string& note : standings.notes) about.rows.push_back({{"note"}, {note}});
  std::vector<Table> tables = details(standings);
  tables.insert(tables.begin(), {failures_table(standings), summary_table(standings), about});
  drop_empty(tables);
  const std::string head = "### flopgate report: " + headline(standings) + '\n';
  return head + tables_markdown(tables, kMarkdownBytes - head.size());
}

std::string standings_junit(const Standings& standings) {
  std::vector<JunitCase> cases;
  cases.reserve(standings.cases.size());
  for (const Measurement& m : standings.cases) {
    const JunitCase::Result result = m.status == Status::failed    ? JunitCase::error
                                     : m.status == Status::skipped ? JunitCase::skipped
                                                                   : JunitCase::passed;
    cases.push_back({m.name, result, m.message, m.seconds.value_or(0)});
  }
  return junit_xml(cases, standings.notes);
}

}  // namespace flopgate::report
