#include "tools/report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "tools/report/escape.hpp"
#include "tools/report/words.hpp"

namespace flopgate::report {
namespace {

using Row = std::vector<Cell>;

/// One enormous name or message must not crowd out the other rows of a comment.
constexpr std::size_t kMarkdownCellWidth = 300;
/// A title this short gains too little from folding.
constexpr std::size_t kShortTitle = 8;
/// Room for the line that counts what was left out.
constexpr std::size_t kOmissionBytes = 100;

const Cell& cell_at(const Row& row, std::size_t column) {
  static const Cell kEmpty;
  return column < row.size() ? row[column] : kEmpty;
}

std::vector<std::size_t> filled_columns(const Table& table) {
  std::vector<std::size_t> columns(table.columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::erase_if(columns, [&](std::size_t i) {
    return std::ranges::all_of(table.rows,
                               [&](const Row& r) { return cell_at(r, i).text.empty(); });
  });
  return columns;
}

/// A text table's columns. One that would overflow the page first folds its titles onto several
/// lines, then narrows its gaps.
struct Layout {
  std::vector<std::size_t> columns;
  std::vector<std::size_t> widths;
  std::vector<Row> heading;
  std::size_t gap = 2;

  Layout(const Table& table, std::vector<std::size_t> chosen, bool fold)
      : columns(std::move(chosen)) {
    for (const std::size_t i : columns) {
      std::size_t width = 0;
      for (const Row& row : table.rows) {
        const std::size_t cell = display_width(printable(cell_at(row, i).text));
        if (cell <= kPageWidth) width = std::max(width, cell);
      }
      std::string title = table.columns[i].title;
      if (fold) std::ranges::replace(title, '_', ' ');
      const std::vector<std::string> lines =
          wrap(title, fold ? std::max(width, kShortTitle) : kPageWidth);
      while (heading.size() < lines.size()) heading.emplace(heading.begin(), table.columns.size());
      auto row = heading.end() - std::ssize(lines);
      for (const std::string& line : lines) {
        (*row++)[i] = {.text = line, .ink = Ink::dim};
        width = std::max(width, display_width(line));
      }
      widths.push_back(width);
    }
  }

  [[nodiscard]] bool fits() const {
    return std::accumulate(widths.begin(), widths.end(), gap * widths.size()) <= kPageWidth;
  }
};

std::string text_row(const Table& table, const Layout& layout, const Row& row, bool colour) {
  std::string out;
  std::size_t owed = 0;  // Spaces are written only before text, so no line ends in them.
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    const Cell& cell = cell_at(row, layout.columns[i]);
    const std::string text = printable(cell.text);
    const std::size_t slack = layout.widths[i] - std::min(layout.widths[i], display_width(text));
    const bool right = table.columns[layout.columns[i]].kind == Column::figure;
    owed += layout.gap + (right ? slack : 0);
    if (!text.empty())
      out.append(std::exchange(owed, 0), ' ').append(paint(text, cell.ink, colour));
    if (!right) owed += slack;
  }
  return out + '\n';
}

std::string text_columns(const Table& table, const std::vector<std::size_t>& columns, bool colour) {
  Layout layout(table, columns, false);
  if (!layout.fits()) layout = Layout(table, columns, true);
  if (!layout.fits() && table.keys > 0 && columns.size() > table.keys + 1) {
    const auto keys_end = columns.begin() + static_cast<std::ptrdiff_t>(table.keys);
    const auto middle = keys_end + (columns.end() - keys_end) / 2;
    std::vector<std::size_t> rest(columns.begin(), keys_end);
    rest.insert(rest.end(), middle, columns.end());
    return text_columns(table, {columns.begin(), middle}, colour) + '\n' +
           text_columns(table, rest, colour);
  }
  if (!layout.fits()) layout.gap = 1;
  std::string out;
  for (const Row& row : layout.heading) out += text_row(table, layout, row, colour);
  for (const Row& row : table.rows) out += text_row(table, layout, row, colour);
  return out;
}

std::string markdown_cell(const Cell& cell, Column::Kind kind) {
  const std::string text = shorten(cell.text, kMarkdownCellWidth);
  const std::string out =
      kind == Column::name ? markdown_code(text, true) : markdown_text(text, true);
  const bool strong = cell.ink != Ink::plain && cell.ink != Ink::dim && kind != Column::name;
  return strong && !out.empty() ? "**" + out + "**" : out;
}

}  // namespace

std::string table_text(const Table& table, bool colour) {
  std::string out;
  for (const std::string& line : wrap(table.title, kPageWidth)) {
    out += paint(line, Ink::bold, colour) + '\n';
  }
  return out + text_columns(table, filled_columns(table), colour);
}

std::string table_markdown(const Table& table, std::size_t max_bytes) {
  const std::vector<std::size_t> columns = filled_columns(table);
  std::string out = "|";
  std::string rule = "|";
  for (const std::size_t i : columns) {
    out += fmt::format(" {} |", markdown_cell({table.columns[i].title}, Column::words));
    rule += table.columns[i].kind == Column::figure ? "--:|" : "---|";
  }
  out += '\n' + rule + '\n';
  std::size_t shown = 0;
  for (const Row& row : table.rows) {
    std::string line = "|";
    for (const std::size_t i : columns) {
      line += fmt::format(" {} |", markdown_cell(cell_at(row, i), table.columns[i].kind));
    }
    if (out.size() + line.size() + kOmissionBytes > max_bytes) break;
    out += line + '\n';
    ++shown;
  }
  if (shown == 0) return "";
  if (shown < table.rows.size()) {
    out += fmt::format("\n... and {} more; the HTML and CSV reports hold them all.\n",
                       table.rows.size() - shown);
  }
  return out;
}

std::string tables_markdown(const std::vector<Table>& tables, std::size_t max_bytes) {
  constexpr std::size_t kRoomForEach = 2500;
  std::string out;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const std::string title = "\n#### " + markdown_cell({tables[i].title}, Column::words) + "\n\n";
    const std::size_t used = out.size() + title.size() + kOmissionBytes;
    const std::size_t room = max_bytes - std::min(max_bytes, used);
    const std::size_t kept = std::min(room / 2, kRoomForEach * (tables.size() - i - 1));
    const std::string body = table_markdown(tables[i], room - kept);
    if (body.empty()) {
      return out + fmt::format("\n... and {}; the HTML report holds them all.\n",
                               counted(tables.size() - i, "more table"));
    }
    out += title + body;
  }
  return out;
}

std::string table_csv(const Table& table) {
  std::vector<std::string> fields;
  fields.reserve(table.columns.size());
  for (const Column& column : table.columns) fields.push_back(csv_text(column.title));
  std::string out = fmt::format("{}\n", fmt::join(fields, ","));
  for (const Row& row : table.rows) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Cell& cell = cell_at(row, i);
      fields[i] = !cell.number                  ? csv_text(cell.text)
                  : std::isfinite(*cell.number) ? fmt::format("{}", *cell.number)
                                                : "";
    }
    out += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return out;
}

}  // namespace flopgate::report
