#include "tools/results/text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "tools/results/error.hpp"

namespace flopgate::results {

double parse_threshold(std::string_view text) {
  const bool percent = text.ends_with('%');
  const auto value = parse_number<double>(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!value || !std::isfinite(*value) || *value < 0) {
    throw InputError(fmt::format("'{}' is not a threshold: write it as 5% or 0.05", text));
  }
  if (!percent && *value >= 1) {
    throw InputError(
        fmt::format("the threshold '{0}' is ambiguous: write {0}% or {1}%", text, *value * 100));
  }
  return percent ? *value / 100 : *value;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte < 0x20 && c != '\n' && c != '\t') || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace flopgate::results
