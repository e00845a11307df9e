#include "tools/history/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tools/history/findings.hpp"
#include "tools/report/escape.hpp"
#include "tools/report/page.hpp"
#include "tools/report/table.hpp"
#include "tools/report/words.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::history {
namespace {

using report::Column;
using report::Ink;

constexpr std::size_t kSparkWidth = 24;
constexpr std::size_t kMostNotes = 10;

/// The series in a few block characters. The scale spans at least 20%, so that noise lies flat.
std::string sparkline(const std::vector<double>& values) {
  constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t width = std::min(kSparkWidth, values.size());
  std::vector<double> bins;
  bins.reserve(width);
  for (std::size_t i = 0; i < width; ++i) {
    bins.push_back(stats::median({values.data() + i * values.size() / width,
                                  values.data() + (i + 1) * values.size() / width}));
  }
  const auto [low, high] = std::ranges::minmax(bins);
  const double span = std::max(high - low, 0.2 * low);
  std::string line;
  for (const double bin : bins)
    line += kBars.at(span > 0 ? std::lround((bin - low) / span * 7) : 0);
  return line;
}

std::string format_value(const Series& series, double value) {
  return series.metric.is_time() ? report::format_seconds(value) : report::format_count(value);
}

std::string format_size(const Change& change) {
  return change.before > 0 ? report::format_change(change.ratio()) : "from 0";
}

std::string title_of(const Series& series) {
  std::string title = series.name;
  if (!series.metric.is_time()) title += fmt::format(" [{}]", series.metric.name);
  if (!series.machine.empty()) title += fmt::format(" ({})", series.machine);
  return series.gated ? title : title + " (not gated)";
}

std::vector<std::string> first_notes(const History& history) {
  std::vector<std::string> notes = history.notes;
  if (notes.size() > kMostNotes) {
    notes.resize(kMostNotes);
    notes.back() = fmt::format("--format json has {} more.", history.notes.size() - kMostNotes + 1);
  }
  return notes;
}

std::string series_text(const History& history, const Series& series, bool colour) {
  std::string text =
      fmt::format("\n{}\n  {}  now {}\n", report::printable(title_of(series)),
                  sparkline(series.values), format_value(series, series.values.back()));
  for (const Finding& f : findings_of(series)) {
    const Ink ink = f.change.kind == Change::jump ? Ink::yellow
                    : series.is_worse(f.change)   ? Ink::red
                                                  : Ink::green;
    const bool blurred = f.change.kind == Change::step && f.change.to - f.change.from > 1;
    text +=
        fmt::format("  {} {}, {} -> {}, in {}{}\n",
                    report::paint(fmt::format("{:>7}", format_size(f.change)), ink, colour),
                    f.kind(), format_value(series, f.change.before),
                    format_value(series, f.change.after), report::printable(range_of(history, f)),
                    blurred ? ", likely by " + report::printable(history.runs[f.at].label()) : "");
  }
  return text;
}

std::string history_text(const History& history, bool colour) {
  std::string text = report::paint(headline(history), Ink::bold, colour) + '\n' +
                     report::paragraph("  ", history.source + ": " + method(history) + '.');
  std::vector<bool> shown(history.series.size());
  const std::vector<Finding> findings = findings_of(history);
  for (const Finding& finding : findings) {
    const auto index = finding.series - history.series.data();
    if (!shown[index]) text += series_text(history, *finding.series, colour);
    shown[index] = true;
  }
  // Steady cases are folded, unless they are few, as after a --filter.
  const bool few = std::ranges::count(shown, false) <= 10;
  for (std::size_t i = 0; few && i < shown.size(); ++i) {
    if (!shown[i]) text += series_text(history, history.series[i], colour);
  }
  if (!history.notes.empty()) text += '\n';
  for (const std::string& note : first_notes(history)) text += report::paragraph("Note: ", note);
  return text;
}

std::string history_markdown(const History& history) {
  report::Table table{.title = "Changes",
                      .columns = {{"case", Column::name},
                                  {"change"},
                                  {"kind", Column::words},
                                  {"before"},
                                  {"after"},
                                  {"commits", Column::name},
                                  {"trend", Column::words}}};
  for (const Finding& f : findings_of(history)) {
    const Series& series = *f.series;
    table.rows.push_back({{title_of(series)},
                          {format_size(f.change)},
                          {f.kind()},
                          {format_value(series, f.change.before)},
                          {format_value(series, f.change.after)},
                          {range_of(history, f)},
                          {sparkline(series.values)}});
  }
  std::string notes;
  for (const std::string& note : first_notes(history)) {
    notes += fmt::format("\n- {}", report::markdown_code(report::shorten(note, 300)));
  }
  const std::string head =
      fmt::format("## History: {}\n\n{}.\n\n", headline(history), method(history));
  const std::size_t room = report::kMarkdownBytes - head.size() - notes.size();
  return head + (table.rows.empty() ? "" : report::table_markdown(table, room)) + notes + '\n';
}

std::string history_csv(const History& history) {
  report::Table table;
  for (const char* title : {"name", "machine", "metric", "kind", "verdict", "ratio", "before",
                            "after", "commit", "from_commit", "to_commit", "file", "date"}) {
    table.columns.push_back({title});
  }
  for (const Finding& f : findings_of(history)) {
    const Stamp& at = history.runs[f.at];
    table.rows.push_back(
        {{f.series->name},
         {f.series->machine},
         {f.series->metric.name},
         {f.kind()},
         {f.verdict()},
         {"", f.change.before > 0 ? std::optional(f.change.ratio()) : std::nullopt},
         {"", f.change.before},
         {"", f.change.after},
         {at.commit},
         {history.runs[f.from].commit},
         {history.runs[f.to].commit},
         {at.file},
         {at.date}});
  }
  return report::table_csv(table);
}

}  // namespace

std::string render(const History& history, report::Format format, bool colour) {
  switch (format) {
    case report::Format::markdown:
      return history_markdown(history);
    case report::Format::json:
      return history_json(history);
    case report::Format::csv:
      return history_csv(history);
    case report::Format::html:
      return report::html_page(headline(history), history_json(history), {"history.js"});
    default:
      return history_text(history, colour);
  }
}

}  // namespace flopgate::history
