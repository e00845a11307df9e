#pragma once

#include <stdexcept>

namespace flopgate::results {

/// Bad usage or unreadable input: exit code 2. The message names the cause, place and remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The input is sound but supports no verdict: exit code 3.
struct CannotJudge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace flopgate::results
