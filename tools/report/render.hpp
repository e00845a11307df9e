#pragma once

#include <string>

#include "tools/judge/verdict.hpp"
#include "tools/report/format.hpp"

namespace flopgate::report {

/// The whole report, ending in a newline. Only text is ever coloured.
std::string render(const judge::Verdict& verdict, Format format, bool colour = false);

}  // namespace flopgate::report
