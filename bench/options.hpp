#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/shard.hpp"

namespace flopgate::bench {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Cache { cold, warm };

struct Options {
  std::optional<std::string> suite;
  std::optional<std::int64_t> m, n, k;
  std::string shapes_file;
  int schmoo = 0;
  std::uint64_t seed = 2027;
  std::optional<double> alpha, beta;
  std::optional<Cache> cache;
  std::optional<int> threads;
  std::optional<int> offset;
  std::int64_t iterations = 0;
  std::optional<int> device;
  /// Whether the built-in kernels run although the user brought some.
  bool built_in = false;
  Shard shard;
  /// Where a wrong result is written as CSV; nowhere when empty.
  std::string dump_folder;
  /// Cases that match launch their kernel `plant_fraction` more often than they count.
  std::string plant_pattern;
  double plant_fraction = 0;
  /// What is left for Google Benchmark, the program's name first.
  std::vector<std::string> benchmark_arguments;
};

/// Empty after printing --help or --version. Throws UsageError.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace flopgate::bench
