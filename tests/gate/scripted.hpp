#pragma once
// Runs flopgate on scripted-bench, and reads its verdicts.

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/support/scratch.hpp"

namespace flopgate::testing {

using ::testing::HasSubstr;
using ::testing::Not;

class Scripted : public ::testing::Test, protected Scratch {
 protected:
  /// Expects an exit code of `flopgate`, and gives what it printed with the wrapping undone.
  std::string gate(int code, const std::string& arguments) const {
    std::string text = expect(code, "XDG_CACHE_HOME=$PWD/.cache flopgate " + arguments);
    std::ranges::replace(text, '\n', ' ');
    const auto repeats =
        std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
    text.erase(repeats.begin(), repeats.end());
    return text;
  }

  /// How many processes have read this script.
  [[nodiscard]] std::size_t processes(const std::string& script) const {
    return read(script + ".log").size();
  }
};

}  // namespace flopgate::testing
