#pragma once
// Several runs as one.

#include <string>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// Joins cases by name and occurrence. Every run's processes stay apart, numbered in order. A
/// failure in any run stands; a skip stands only if no run measured the case. Where the contexts
/// disagree the last run's wins, and each case remembers the last that measured it.
Run merge_runs(std::vector<Run> runs, const std::string& source);

}  // namespace flopgate::results
