#pragma once
// A Google Benchmark program, driven through its flags and its JSON.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::run {

/// How one process measures a case. The fastest of several very short repetitions is steadier than
/// one long run, since noise only ever adds time.
struct Sampling {
  double min_time = 0.0003;
  int repetitions = 5;
  /// The seconds after which a case counts as hung.
  double timeout = 60;
};

struct Program {
  std::filesystem::path path;
  std::vector<std::string> arguments;
  /// How reports call it.
  std::string label;
  /// Where it runs; empty for here.
  std::filesystem::path folder;
  std::string commit;
  Sampling sampling;
};

/// The name of the case that stands for a program that dies before or after its cases.
inline constexpr const char* kWholeProgram = "(the program)";

/// What one process gave.
struct Batch {
  results::Run run;
  /// How it ended, unless that was normal.
  std::optional<std::string> accident;
  /// Whether it got as far as its cases, and whether it finished them.
  bool began = false;
  bool finished = false;
  double startup_seconds = 0;
  double active_seconds = 0;
  int cpu = -1;
};

/// Runs the cases that match. Those that a dying process had finished are kept. Throws InputError
/// for a program that refuses its arguments or is no Google Benchmark program.
Batch run_batch(const Program& program, const std::string& filter);

/// The names that match, in the order in which they run.
std::vector<std::string> list_cases(const Program& program, const std::string& filter);

/// A --benchmark_filter for exactly these names.
std::string filter_for(std::span<const std::string> names);

}  // namespace flopgate::run
