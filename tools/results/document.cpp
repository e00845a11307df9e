#include "tools/results/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/results/error.hpp"

namespace flopgate::results {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kBlank = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kRemedy =
    "run the benchmark with --benchmark_out=FILE --benchmark_out_format=json";

std::size_t line_number(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The length of the non-finite number that `rest` starts with, or 0.
std::size_t non_finite_length(std::string_view rest) {
  const std::size_t sign = rest.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "Infinity", "nan(ind)", "nan", "inf"}) {
    if (rest.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

/// The next brace that opens with a key that result files open with.
std::size_t next_opening(std::string_view text, std::size_t from) {
  constexpr std::array<std::string_view, 4> kKeys = {R"("context")", R"("benchmarks")", R"("meta")",
                                                     R"("devices")"};
  for (from = text.find('{', from); from != kNowhere; from = text.find('{', from + 1)) {
    const auto rest = text.substr(std::min(text.find_first_not_of(kBlank, from + 1), text.size()));
    if (std::ranges::any_of(kKeys, [&](auto key) { return rest.starts_with(key); })) break;
  }
  return from;
}

struct Scan {
  Document document;
  bool has_benchmarks = false;
  /// Offsets of control characters inside strings.
  std::vector<std::size_t> controls;
};

/// Follows strings and brackets from the brace at `begin` to its partner.
Scan scan(std::string& text, std::size_t begin, const std::string& source) {
  Scan result{.document = {begin, text.size(), false}};
  const std::string_view view = text;
  int depth = 0;
  for (std::size_t i = begin; i < view.size(); ++i) {
    const char c = view[i];
    if (c == ' ') continue;
    if (c == '"') {
      if (depth == 1 && view.substr(i).starts_with(R"("benchmarks")")) result.has_benchmarks = true;
      // A string ends with its line, so that one lost quote does not turn the rest inside out.
      for (++i; i < view.size() && view[i] != '"' && view[i] != '\n'; ++i) {
        if (view[i] == '\\') {
          ++i;
        } else if (static_cast<unsigned char>(view[i]) < 0x20 && view[i] != 0) {
          result.controls.push_back(i);
        }
      }
    } else if (c == '{' || c == '[') {
      if (++depth > kMaxDepth) {
        throw InputError(fmt::format("{}:{}: nested over the limit of {} levels: not a result file",
                                     source, line_number(view, i), kMaxDepth));
      }
    } else if (c == '}' || c == ']') {
      if (--depth == 0) {
        result.document = {begin, i + 1, true};
        break;
      }
    } else if (c == '-' || c == 'N' || c == 'n' || c == 'I' || c == 'i') {
      const std::size_t length = non_finite_length(view.substr(i));
      const std::size_t before = length == 0 ? i : view.find_last_not_of(kBlank, i - 1);
      if (length > 0 && std::string_view(":,[").find(view[before]) != kNowhere) {
        std::fill_n(&text[i], length, ' ');
        text[i] = text[i + 1] = '"';
        i += length - 1;
      }
    }
  }
  return result;
}

void escape_controls(std::string& text, Layout& layout, const std::vector<std::size_t>& controls) {
  std::string escaped;
  std::size_t done = 0;
  for (const std::size_t offset : controls) {
    escaped.append(text, done, offset - done);
    escaped += fmt::format("\\u{:04x}", static_cast<int>(text[offset]));
    done = offset + 1;
  }
  text = std::move(escaped.append(text, done));
  const auto shift = [&](std::size_t& offset) {
    offset += 5 * (std::ranges::lower_bound(controls, offset) - controls.begin());
  };
  for (Document& document : layout.documents) {
    shift(document.begin);
    shift(document.end);
  }
}

std::string explain_absence(std::string_view text, const std::string& source) {
  if (text.find_first_not_of(kBlank) == kNowhere) {
    return fmt::format(
        "{} is empty: the benchmark's filter matched nothing, or it died before its first line",
        source);
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (text.size() > 3 && (text[0] == 0) != (text[1] == 0) && (text[2] == 0) != (text[3] == 0) &&
       text[0] != '\x1f')) {
    return fmt::format("{}:1: this is UTF-16, as PowerShell's > writes: save it as UTF-8, or {}",
                       source, kRemedy);
  }
  struct Sign {
    std::string_view mark, meaning;
  };
  for (const auto [mark, meaning] :
       {Sign{"name,iterations,real_time", "this is Google Benchmark's CSV output, not JSON"},
        Sign{" Iterations", "this is Google Benchmark's console output, not JSON"},
        Sign{"Failed to match any benchmarks", "empty result: the filter matched nothing"}}) {
    if (const std::size_t at = text.find(mark); at != kNowhere) {
      return fmt::format("{}:{}: {}: {}", source, line_number(text, at), meaning, kRemedy);
    }
  }
  if (text.starts_with("\x1f\x8b") || text.starts_with("PK\x03\x04")) {
    return fmt::format("{} is compressed: unpack it, or pipe it in and name it -", source);
  }
  return fmt::format("{} holds no JSON object with a \"benchmarks\" list: {}", source, kRemedy);
}

/// Whether a line's value is a number with a comma, a space or a second point among its digits.
bool has_locale_number(std::string_view around) {
  const std::size_t colon = around.rfind(':');
  const std::size_t start = around.find_first_not_of(" -", colon + 1);
  if (colon == kNowhere || start == kNowhere || !is_digit(around[start])) return false;
  const std::string_view value = around.substr(start, around.find('"', start) - start);
  const std::string_view digits = value.substr(0, value.find_last_of("0123456789"));
  return digits.find_first_not_of("0123456789.eE+-") != kNowhere ||
         std::ranges::count(digits, '.') > 1;
}

}  // namespace

Layout find_documents(std::string& text, const std::string& source) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  Layout layout;
  std::vector<std::size_t> controls;
  std::size_t done = 0;
  // An object at the very start may open with any key: another tool may have rewritten the file.
  std::size_t begin = text.find_first_not_of(kBlank);
  const std::size_t first_known = next_opening(text, 0);
  if (begin == kNowhere || text[begin] != '{' ||
      (text.size() > begin + 1 && text[begin + 1] == 0)) {
    begin = first_known;
  }
  while (begin != kNowhere) {
    const Scan found = scan(text, begin, source);
    if (!found.document.closed && begin < first_known && first_known != kNowhere) {
      begin = first_known;
      continue;
    }
    if (found.has_benchmarks || !found.document.closed) {
      layout.has_log |= text.find_first_not_of(kBlank, done) < begin;
      layout.documents.push_back(found.document);
      controls.insert(controls.end(), found.controls.begin(), found.controls.end());
      done = found.document.end;
    }
    begin = next_opening(text, found.document.end);
  }
  if (layout.documents.empty()) throw InputError(explain_absence(text, source));
  layout.has_log |= text.find_first_not_of(kBlank, done) != kNowhere;
  if (!controls.empty()) escape_controls(text, layout, controls);
  return layout;
}

std::string explain_syntax_error(std::string_view text, const Document& document,
                                 std::size_t offset, std::string_view parser_message,
                                 const std::string& source, const std::string& last_case) {
  const bool at_end = text.find_first_not_of(kBlank, offset) == kNowhere;
  offset = std::min(offset, text.find_last_not_of(kBlank));
  const std::size_t line_start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  const std::size_t from = std::max(line_start, offset - std::min<std::size_t>(offset, 50));
  const std::size_t to = std::min(text.find_first_of("\r\n", offset), offset + 30);
  const std::string_view around = text.substr(from, to - from);
  const std::string_view before = text.substr(from, offset + 1 - from);
  const auto says = [&](std::string_view words) { return parser_message.find(words) != kNowhere; };

  std::string cause;
  if (!at_end && (says("after backslash") || says("must be followed by 4 hex") ||
                  (says("U+000") && around.find("\\\"") != kNowhere))) {
    cause =
        "unescaped backslash, as Google Benchmark before 1.5 wrote in Windows paths: double "
        "each \\ or replace it with /";
  } else if (!at_end && says("UTF-8")) {
    cause = "this text is not UTF-8: convert the file, as with iconv -f latin1 -t utf-8";
  } else if (!at_end && has_locale_number(text.substr(from, before.size() + 3))) {
    cause =
        "a number has a locale's separators: run the benchmark with LC_ALL=C, or take "
        "std::locale::global out of it";
  } else if (!document.closed) {
    cause = fmt::format("cut off {}: the benchmark crashed, was killed or is still running",
                        last_case.empty() ? "before the first case" : "after '" + last_case + "'");
  } else if (says("overflow")) {
    cause = "a number is too large for a double";
  } else {
    cause = fmt::format("not valid JSON. If the program's own output got mixed in, {}", kRemedy);
  }
  return fmt::format("{}:{}:{}: {}\n  {}", source, line_number(text, offset),
                     offset - line_start + 1, cause,
                     around.substr(std::min(around.find_first_not_of(kBlank), around.size())));
}

}  // namespace flopgate::results
