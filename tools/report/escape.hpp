#pragma once
// Names and messages come from other people's programs. These keep them text in every format.

#include <string>
#include <string_view>
#include <vector>

namespace flopgate::report {

/// `text` with `to` in place of each `from`.
std::string replaced(std::string_view text, char from, std::string_view to);

/// One line of valid UTF-8, with control characters spelled out as `\n` or `\x1b`.
std::string printable(std::string_view text);

/// A text report with a backslash put in wherever a CI runner would read a command in its log:
/// before "::" at the start of a line, and inside "##[".
std::string log_text(std::string text);

/// A quoted-as-needed CSV field that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

/// A command line that a POSIX shell splits into these words.
std::string shell_command(const std::vector<std::string>& words);

/// Content for an XML or HTML element or attribute.
std::string xml_text(std::string_view text);

/// A code span. Only inside code does GitHub leave @mentions, #references and addresses unlinked.
std::string markdown_code(std::string_view text, bool in_table = false);

/// Prose on one line: the words that could be taken for markup become code spans.
std::string markdown_text(std::string_view text, bool in_table = false);

/// A fenced block that `lines`, each already printable, cannot close.
std::string markdown_block(std::string_view lines, std::string_view language);

}  // namespace flopgate::report
