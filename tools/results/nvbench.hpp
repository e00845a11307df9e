#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// Adds a case for each state of an NVBench result, named "<benchmark>/<state>".
void add_nvbench_cases(const nlohmann::json& document, Run& run);

}  // namespace flopgate::results
