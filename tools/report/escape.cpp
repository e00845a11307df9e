#include "tools/report/escape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "tools/report/json.hpp"

namespace flopgate::report {
namespace {

/// A run of backticks longer than any in `text`.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  return std::string(shortest, '`');
}

/// Whether GitHub shows a word as it is, wherever in a line it stands.
bool is_inert(std::string_view word) {
  if (word == "->") return true;
  // A colon at the end is punctuation; anywhere else it may start an emoji or an address.
  if (word.ends_with(':')) word.remove_suffix(1);
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view(".,;%+-()/'\"=?").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(word, plain) && word.find("www.") == std::string_view::npos;
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  return fmt::format("'{}'", replaced(word, '\'', R"('\'')"));
}

}  // namespace

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string out;
  for (const char c : text) out += c == from ? to : std::string_view(&c, 1);
  return out;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  const std::string valid = valid_utf8(text);
  std::string out;
  for (std::size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    const auto next = static_cast<unsigned char>(valid[i + 1]);
    if (byte == '\n') {
      out += "\\n";
    } else if (byte < 0x20 || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && next < 0xA0) {  // U+0080 to U+009F drive terminals too.
      out += fmt::format("\\x{:02x}", next);
      ++i;
    } else {
      out += valid[i];
    }
  }
  return out;
}

std::string log_text(std::string text) {
  for (std::size_t at = 0; (at = text.find("::", at)) != std::string::npos; at += 2) {
    const std::size_t before = at == 0 ? std::string::npos : text.find_last_not_of(' ', at - 1);
    if (before == std::string::npos || text[before] == '\n') text.insert(at++, 1, '\\');
  }
  for (std::size_t at = 0; (at = text.find("##[", at)) != std::string::npos; at += 3) {
    text.insert(at + 2, 1, '\\');
  }
  return text;
}

std::string csv_text(std::string_view text) {
  std::string field = printable(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && field.find_first_of("=+-@", first) == first) {
    field.insert(0, 1, '\'');
  }
  // Spreadsheets in many locales split at semicolons, and a CI log runs a line that starts "::".
  if (field.find_first_of(",;\"") == std::string::npos && field.find("::") == std::string::npos)
    return field;
  return '"' + replaced(field, '"', "\"\"") + '"';
}

std::string shell_command(const std::vector<std::string>& words) {
  std::string out;
  for (const std::string& word : words) out.append(out.empty() ? "" : " ").append(shell_word(word));
  return out;
}

std::string xml_text(std::string_view text) {
  const std::string line = replaced(printable(text), '&', "&amp;");
  return replaced(replaced(replaced(line, '<', "&lt;"), '>', "&gt;"), '"', "&quot;");
}

std::string markdown_code(std::string_view text, bool in_table) {
  if (text.empty()) return "";
  const std::string line = in_table ? replaced(printable(text), '|', "\\|") : printable(text);
  const std::string fence = fence_for(line, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", line);
}

std::string markdown_text(std::string_view text, bool in_table) {
  std::string out;
  while (true) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \n")));
    if (text.empty()) return out;
    // Our own messages quote commands in backticks; those stay one span.
    const std::size_t close = text.starts_with('`') ? text.find('`', 1) : std::string_view::npos;
    const bool quoted = close != std::string_view::npos && close > 1;
    const std::string_view word = text.substr(0, text.find_first_of(" \n", quoted ? close : 0));
    if (!out.empty()) out += ' ';
    if (quoted && is_inert(word.substr(close + 1))) {
      out.append(markdown_code(word.substr(1, close - 1), in_table)).append(word.substr(close + 1));
    } else if (is_inert(word)) {
      out += word;
    } else {
      const std::size_t punctuation = word.find_last_not_of(".,;") + 1;
      out.append(markdown_code(word.substr(0, punctuation), in_table))
          .append(word.substr(punctuation));
    }
    text.remove_prefix(word.size());
  }
}

std::string markdown_block(std::string_view lines, std::string_view language) {
  return fmt::format("{0}{1}\n{2}{0}\n", fence_for(lines, 3), language, lines);
}

}  // namespace flopgate::report
