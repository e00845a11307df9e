#include "tools/judge/pattern.hpp"

#include <fmt/core.h>
#include <regex.h>

#include <array>
#include <stdexcept>
#include <utility>

namespace flopgate::judge {

// The C library's matcher does not recurse, so a long name cannot overflow the stack.
struct Pattern::Compiled {
  regex_t regex{};

  explicit Compiled(const std::string& text) {
    if (const int error = regcomp(&regex, text.c_str(), REG_EXTENDED)) {
      std::array<char, 128> why{};
      regerror(error, &regex, why.data(), why.size());
      throw std::invalid_argument(
          fmt::format("'{}' is not a regular expression: {}", text, why.data()));
    }
  }
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;
  ~Compiled() { regfree(&regex); }
};

Pattern::Pattern(std::string text) : text_(std::move(text)) {
  if (text_.empty() || text_ == "all") return;
  compiled_ = std::make_shared<Compiled>(text_.substr(text_.starts_with('-') ? 1 : 0));
}

bool Pattern::matches(const std::string& name) const {
  if (!compiled_) return true;
  const bool found = regexec(&compiled_->regex, name.c_str(), 0, nullptr, 0) == 0;
  return found != text_.starts_with('-');
}

std::string Pattern::replaced(std::string name, std::string_view replacement) const {
  regmatch_t match{};
  if (compiled_ && regexec(&compiled_->regex, name.c_str(), 1, &match, 0) == 0) {
    name.replace(match.rm_so, match.rm_eo - match.rm_so, replacement);
  }
  return name;
}

std::string escape_pattern(std::string_view text) {
  // A backslash before ']' or '}' is undefined in POSIX, and libstdc++ refuses it.
  constexpr std::string_view special = R"(\.[(){*+?|^$)";
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace flopgate::judge
