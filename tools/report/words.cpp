#include "tools/report/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>
#include <sstream>

#include "tools/report/escape.hpp"

namespace flopgate::report {
namespace {

/// Rounding comes before the choice of a unit, so that 999.7 us becomes 1.00 ms.
double three_digits(double value) {
  return std::strtod(fmt::format("{:.2e}", value).c_str(), nullptr);
}

struct Prefix {
  double scale;
  const char* letter;
};

std::string with_prefix(double value, std::span<const Prefix> descending, std::string_view unit) {
  const double size = value == 0 ? 1 : std::abs(three_digits(value));
  const auto prefix = std::find_if(descending.begin(), descending.end() - 1,
                                   [&](const Prefix& p) { return size >= p.scale; });
  return fmt::format("{} {}{}", format_number(value / prefix->scale), prefix->letter, unit);
}

bool starts_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

}  // namespace

std::string format_number(double value) {
  if (value == 0) return "0";
  const double rounded = three_digits(value);
  const double size = std::abs(rounded);
  if (size < 1e-3 || size >= 1e9 || std::isnan(size)) return fmt::format("{:.2e}", value);
  const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(size))));
  return fmt::format("{:.{}f}", rounded, decimals);
}

std::string format_count(double value) {
  const bool whole = std::abs(value) < 0x1p53 && value == std::trunc(value);
  return whole ? fmt::format("{:.0f}", value) : format_number(value);
}

std::string format_seconds(double seconds) {
  static constexpr Prefix kPrefixes[] = {{1, ""}, {1e-3, "m"}, {1e-6, "u"}, {1e-9, "n"}};
  return with_prefix(seconds, kPrefixes, "s");
}

std::string format_rate(double per_second, std::string_view unit) {
  static constexpr Prefix kPrefixes[] = {{1e15, "P"}, {1e12, "T"}, {1e9, "G"},
                                         {1e6, "M"},  {1e3, "k"},  {1, ""}};
  return with_prefix(per_second, kPrefixes, unit);
}

std::string format_change(double ratio) {
  const double percent = (ratio - 1) * 100;
  const double size = std::abs(percent);
  if (!(size < 1e6)) return fmt::format("{:+.1e}%", percent);
  // One more copy among a million is a regression of an exact count, and must not read as zero.
  if (size > 0 && size < 0.05) return fmt::format("{:+.1g}%", percent);
  return fmt::format("{:+.{}f}%", percent, size < 99.95 ? 1 : 0);
}

std::string format_factor(double factor) {
  return (factor >= 0.01 && factor < 10 ? fmt::format("{:.2f}", factor) : format_number(factor)) +
         "x";
}

std::string format_error(double error) {
  if (error == 0) return "0";
  std::string text = fmt::format("{:.1e}", error);
  if (text[text.size() - 2] == '0') text.erase(text.size() - 2, 1);
  return text;
}

std::string format_percent(double fraction) { return fmt::format("{:.4g}%", fraction * 100); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t display_width(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_code_point));
}

std::string shorten(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  std::size_t kept = 0;
  const auto end = std::ranges::find_if(
      text, [&](char byte) { return starts_code_point(byte) && ++kept + 3 > width; });
  return std::string(text.begin(), end) + "...";
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  std::istringstream given{std::string(text)};
  for (std::string line; std::getline(given, line);) {
    std::istringstream words(line);
    std::size_t used = width;
    for (std::string word; words >> word;) {
      word = printable(word);
      used += 1 + display_width(word);
      if (used <= width) {
        lines.back() += " " + word;
      } else {
        used = display_width(word);
        lines.push_back(word);
      }
    }
  }
  return lines;
}

std::string paragraph(std::string_view lead, std::string_view text) {
  std::string out;
  for (const std::string& line : wrap(text, kPageWidth - lead.size())) {
    out += fmt::format("{:{}}{}\n", out.empty() ? lead : "", lead.size(), line);
  }
  return out;
}

}  // namespace flopgate::report
