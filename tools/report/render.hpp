#pragma once
// Whole reports, each ending in a newline. Only text is ever coloured.

#include <string>

#include "tools/judge/verdict.hpp"
#include "tools/report/format.hpp"
#include "tools/results/run.hpp"

namespace flopgate::report {

struct Standings;

/// Given the run that was judged, HTML also sets its kernels against their peers and limits.
std::string render(const judge::Verdict& verdict, Format format, bool colour = false,
                   const results::Run* judged = nullptr);

std::string render(const Standings& standings, Format format, bool colour = false);

}  // namespace flopgate::report
