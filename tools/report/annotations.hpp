#pragma once

#include <string>

#include "tools/judge/verdict.hpp"

namespace flopgate::report {

/// GitHub Actions' workflow commands, a line each: an error for each case that fails the gate, the
/// worst first, and a warning for each change to the gate.
std::string github_annotations(const judge::Verdict& verdict);

}  // namespace flopgate::report
