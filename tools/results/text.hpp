#pragma once
// Small conversions of what users type.

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace flopgate::results {

/// The number that is the whole of `text`, whatever the locale.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// "5%" or "0.05" as a fraction. A bare "5" could mean either, and is an InputError.
double parse_threshold(std::string_view text);

/// A message that is safe on a terminal: control characters but newline and tab are spelled out.
std::string printable(std::string_view text);

}  // namespace flopgate::results
