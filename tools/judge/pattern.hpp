#pragma once
// Regular expressions over case names, in the dialect of --benchmark_filter.

#include <memory>
#include <string>
#include <string_view>

namespace flopgate::judge {

/// A POSIX extended expression, found anywhere in a name. As in Google Benchmark, a leading '-'
/// inverts it, and "" and "all" match every name.
class Pattern {
 public:
  /// Throws std::invalid_argument when `text` is no regular expression.
  explicit Pattern(std::string text = "");

  [[nodiscard]] bool matches(const std::string& name) const;
  /// `name` with `replacement`, taken literally, in place of its first match.
  [[nodiscard]] std::string replaced(std::string name, std::string_view replacement) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct Compiled;
  std::string text_;
  std::shared_ptr<const Compiled> compiled_;
};

/// An expression that finds exactly this text.
std::string escape_pattern(std::string_view text);

}  // namespace flopgate::judge
