#pragma once
// Reads Google Benchmark's JSON of any version, and NVBench's. Failures are InputErrors.

#include <filesystem>
#include <string>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// `source` names the text in messages. Several results one after another are several processes.
Run parse_run(std::string text, const std::string& source);

/// One file; "-" is standard input.
Run read_run(const std::filesystem::path& path);

}  // namespace flopgate::results
