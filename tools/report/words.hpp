#pragma once
// Numbers and text as people read them. Every report words a quantity through these.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace flopgate::report {

/// Text reports stay within this many columns, but for names and commands, which are never cut.
inline constexpr std::size_t kPageWidth = 100;

/// Three significant digits, with no exponent between 0.001 and 10^9: "0.0123", "12.3", "12300".
std::string format_number(double value);
/// A whole number in full, since counts are compared exactly; any other as format_number.
std::string format_count(double value);
/// Three significant digits and a unit: "2.70 ms".
std::string format_seconds(double seconds);
/// Three significant digits and an SI prefix: "52.1 TFLOP/s".
std::string format_rate(double per_second, std::string_view unit);
/// A ratio as a signed change: 1.123 is "+12.3%".
std::string format_change(double ratio);
/// A speed-up: "1.42x".
std::string format_factor(double factor);
/// Two significant digits and an exponent, as errors are quoted: "3.4e-7".
std::string format_error(double error);
/// A fraction as a percentage: 0.05 is "5%".
std::string format_percent(double fraction);
/// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

/// The number of code points.
std::size_t display_width(std::string_view text);
/// At most `width` code points, ending in "..." when cut.
std::string shorten(std::string_view text, std::size_t width);
/// Printable lines of at most `width` columns, broken at spaces and at the text's own newlines.
std::vector<std::string> wrap(std::string_view text, std::size_t width);
/// `text` wrapped to the page behind `lead`, and further lines indented to match.
std::string paragraph(std::string_view lead, std::string_view text);

}  // namespace flopgate::report
