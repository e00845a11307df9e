#pragma once
// Writes a run as Google Benchmark JSON. A row's "flopgate_process" keeps its sample's process.

#include <filesystem>
#include <string>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// One row to a line, so that a stored baseline gives a readable diff.
std::string format_run(const Run& run);

/// Atomic, as write_file is.
void write_run(const std::filesystem::path& path, const Run& run);

}  // namespace flopgate::results
