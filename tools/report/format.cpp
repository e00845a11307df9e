#include "tools/report/format.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string_view>

namespace flopgate::report {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool stdout_wants_colour() {
  return isatty(STDOUT_FILENO) == 1 && environment("NO_COLOR").empty() &&
         environment("TERM") != "dumb";
}

std::string paint(const std::string& text, Ink ink, bool colour) {
  static constexpr std::array kCodes = {"0", "1", "2", "1;31", "1;32", "1;33"};
  if (!colour || ink == Ink::plain) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(ink)), text);
}

}  // namespace flopgate::report
