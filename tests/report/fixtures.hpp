#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/scratch.hpp"
#include "tools/judge/verdict.hpp"
#include "tools/results/run.hpp"

namespace flopgate::report::testing {

using flopgate::testing::Scratch;

/// Names that mean something in one of the formats.
const std::vector<std::string>& awkward_names();

judge::CaseVerdict timed(const std::string& name, judge::Outcome outcome, double ratio);
/// Two cases slower, one failed, one faster and two the same.
judge::Verdict failing_verdict();

results::Case measured(const std::string& name, const std::vector<double>& seconds,
                       const std::map<std::string, double>& per_iteration = {});
/// Two kernels and two peers on three problems, with the machine's limits.
results::Run kernel_run();

}  // namespace flopgate::report::testing
