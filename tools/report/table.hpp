#pragma once
// A table as data, written as aligned text, Markdown or CSV.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tools/report/format.hpp"

namespace flopgate::report {

struct Cell {
  /// Raw text; each writer escapes it.
  std::string text;
  /// What CSV prints, in full, in place of the text.
  std::optional<double> number;
  Ink ink = Ink::plain;
};

struct Column {
  /// Figures align right; names are set as code in Markdown.
  enum Kind { words, name, figure };
  std::string title;
  Kind kind = figure;
};

struct Table {
  std::string title;
  std::vector<Column> columns;
  /// A row may stop short of the last columns.
  std::vector<std::vector<Cell>> rows;
  /// If above 0, text too wide for the page continues below, repeating this many first columns.
  std::size_t keys = 0;
};

/// Text and Markdown leave out the columns that are empty in every row.
std::string table_text(const Table& table, bool colour = false);

/// At most `max_bytes`: rows that do not fit are counted in a last line. Empty if none fits.
std::string table_markdown(const Table& table, std::size_t max_bytes);

/// A header line and a line for each row, without the title.
std::string table_csv(const Table& table);

/// GitHub refuses a comment of over 65,536 characters; the rest is left to whoever posts it.
inline constexpr std::size_t kMarkdownBytes = 60000;

/// Titled tables within `max_bytes` in all. Each leaves room for some rows of those after it.
std::string tables_markdown(const std::vector<Table>& tables, std::size_t max_bytes);

}  // namespace flopgate::report
