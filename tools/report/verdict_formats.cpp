#include "tools/report/verdict_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/report/escape.hpp"
#include "tools/report/junit.hpp"
#include "tools/report/table.hpp"
#include "tools/report/verdict_view.hpp"
#include "tools/report/words.hpp"

namespace flopgate::report {
namespace {

using judge::CaseVerdict;
using judge::Outcome;

/// With these, the text around a comment's tables has a bounded size.
constexpr std::size_t kProseWidth = 600;
constexpr std::size_t kCommandBytes = 4000;
constexpr std::size_t kNoteBytes = 10000;

std::string prose(const std::string& text) { return markdown_text(shorten(text, kProseWidth)); }

Table section_table(const Section& section, double threshold) {
  Table table{fmt::format("{} ({})", section.title, section.cases.size()),
              {{"Case", Column::name},
               {"Change"},
               {"Interval"},
               {"Base"},
               {"New"},
               {"Remark", Column::words}}};
  for (const CaseVerdict* c : section.cases) {
    const Figures f = figures(*c, threshold);
    table.rows.push_back({{c->name},
                          {.text = f.change, .ink = section.ink},
                          {f.interval},
                          {f.base},
                          {f.now},
                          {f.remark}});
  }
  return table;
}

std::string notes_markdown(const std::vector<std::string>& notes) {
  std::string out;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    if (out.size() > kNoteBytes) return out + fmt::format("- ... and {} more\n", notes.size() - i);
    out += "- " + prose(notes[i]) + '\n';
  }
  return out;
}

JunitCase::Result junit_result(const CaseVerdict& c) {
  if (c.fails_gate) return c.outcome == Outcome::failed ? JunitCase::error : JunitCase::failure;
  const bool judged =
      c.outcome == Outcome::same || c.outcome == Outcome::faster || c.outcome == Outcome::slower;
  return judged ? JunitCase::passed : JunitCase::skipped;
}

}  // namespace

std::string verdict_markdown(const judge::Verdict& verdict) {
  const char* sign =
      std::array{"\u2705", "\u274C", "\u26A0\uFE0F"}.at(static_cast<std::size_t>(verdict.overall));
  std::string head =
      fmt::format("### {} {}: {}\n", sign, title_of(verdict.overall), tally(verdict));
  if (!verdict.reason.empty()) head += "\n> " + prose(verdict.reason) + '\n';

  std::string tail;
  if (!verdict.new_source.empty()) {
    tail = fmt::format(
        "\n{} against {}. {}\n", markdown_code(shorten(verdict.new_source, kProseWidth)),
        markdown_code(shorten(verdict.base_source, kProseWidth)), prose(method(verdict)));
  }
  if (!verdict.notes.empty()) tail += '\n' + notes_markdown(verdict.notes);
  const std::string command = printable(verdict.reproduce);
  // Half a command is worse than none.
  if (verdict.overall != judge::Overall::pass && !command.empty() &&
      command.size() < kCommandBytes) {
    tail += "\nTo reproduce:\n" + markdown_block(command + '\n', "sh");
  }

  // First, so that no number of cases can push them out of a comment.
  std::vector<Table> tables;
  if (!verdict.gate_changes.empty()) {
    Table& changes = tables.emplace_back(
        Table{kGateChangesTitle, {{"File", Column::name}, {"Change", Column::words}}});
    for (const judge::GateChange& c : verdict.gate_changes)
      changes.rows.push_back({{c.file}, {c.what}});
  }
  for (const Section& s : sections(verdict)) tables.push_back(section_table(s, verdict.threshold));
  const std::size_t room = kMarkdownBytes - std::min(kMarkdownBytes, head.size() + tail.size());
  return head + tables_markdown(tables, room) + tail;
}

std::string verdict_csv(const judge::Verdict& verdict) {
  Table table;
  for (const char* title :
       {"name", "verdict", "base_seconds", "new_seconds", "ratio", "low", "high", "threshold",
        "metric", "gated", "fails_gate", "accepted", "detail"}) {
    table.columns.push_back({title});
  }
  for (const CaseVerdict& c : verdict.cases) {
    table.rows.push_back({{c.name},
                          {std::string(name_of(c.outcome))},
                          {.number = c.base_seconds},
                          {.number = c.new_seconds},
                          {.number = c.ratio},
                          {.number = c.low},
                          {.number = c.high},
                          {.number = c.threshold},
                          {c.metric},
                          {c.gated ? "true" : "false"},
                          {c.fails_gate ? "true" : "false"},
                          {c.accepted.value_or("")},
                          {c.detail}});
  }
  return table_csv(table);
}

std::string verdict_junit(const judge::Verdict& verdict) {
  std::vector<JunitCase> cases;
  cases.reserve(verdict.cases.size() + 1);
  for (const CaseVerdict& c : verdict.cases) {
    cases.push_back(
        {c.name, junit_result(c), describe(c, verdict.threshold), c.new_seconds.value_or(0)});
  }
  // A page that reads only this file must not show green for a run that did not pass.
  if (verdict.overall != judge::Overall::pass &&
      std::ranges::none_of(verdict.cases, &CaseVerdict::fails_gate)) {
    cases.push_back({"flopgate/verdict", JunitCase::error,
                     fmt::format("{}: {}", title_of(verdict.overall), verdict.reason)});
  }
  std::vector<std::string> notes = verdict.notes;
  for (const judge::GateChange& change : verdict.gate_changes) {
    notes.push_back(fmt::format("{}: {}: {}", kGateChangesTitle, change.file, change.what));
  }
  return junit_xml(cases, notes);
}

}  // namespace flopgate::report
