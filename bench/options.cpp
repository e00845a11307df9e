#include "bench/options.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <limits>

#include "bench/suites.hpp"

namespace flopgate::bench {
namespace {

constexpr std::string_view kFooter = R"(Every --benchmark_* flag of Google Benchmark works too.

Examples:
  flopgate-bench --benchmark_list_tests
  flopgate-bench --m=8 --n=4096 --k=4096 --benchmark_filter=/cpu/
  flopgate-bench --schmoo=24 --benchmark_filter='cuda/.*/f32/nnn' --benchmark_out=run.json)";

Shard parse_shard(const std::string& text) {
  if (const auto shard = Shard::parse(text)) return *shard;
  throw UsageError(std::string("--shard takes ") + Shard::kForm + ", not '" + text + "'");
}

void parse_plant(const std::string& text, Options& options) {
  const std::size_t colon = text.rfind(':');
  double percent = 0;
  if (colon == std::string::npos || !CLI::detail::lexical_cast(text.substr(colon + 1), percent) ||
      std::isnan(percent) || percent < 0 || percent > 1000) {
    throw UsageError("--plant takes REGEX:PERCENT, with 0 to 1000 percent, not '" + text + "'");
  }
  options.plant_pattern = text.substr(0, colon);
  options.plant_fraction = percent / 100;
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  std::optional<std::string> cache;
  std::optional<std::string> shard;
  std::optional<std::string> plant;
  const CLI::Range size(0, std::numeric_limits<std::int32_t>::max());

  CLI::App app("Verifies matrix kernels and times them beside the vendors' libraries.");
  app.allow_extras()->footer(std::string(kFooter));
  app.set_version_flag("--version", "flopgate-bench " FLOPGATE_VERSION);
  app.add_option("--suite", options.suite, "Cases to register (default: quick)")
      ->check(CLI::IsMember(suite_names()));
  auto* file = app.add_option("--shapes", options.shapes_file, "File with m, n and k on each line");
  auto* schmoo = app.add_option("--schmoo", options.schmoo, "Draw this many random GEMM shapes")
                     ->check(CLI::Range(1, 10000))
                     ->excludes(file);
  app.add_option("--seed", options.seed, "Seed of --schmoo (default: 2027)");
  app.add_option("--m", options.m, "Rows of C")->check(size)->excludes(file, schmoo);
  app.add_option("--n", options.n, "Columns of C")->check(size)->excludes(file, schmoo);
  app.add_option("--k", options.k, "Depth of the product")->check(size)->excludes(file, schmoo);
  app.add_option("--alpha", options.alpha, "Factor of the product (default: 1; 2 in a reduction)");
  app.add_option("--beta", options.beta, "Factor of C (default: 0; 3 in a reduction)");
  app.add_option("--iterations", options.iterations, "Launches to time in each repetition")
      ->check(CLI::Range(1, 1000000000));
  app.add_option("--device", options.device, "GPU ordinal")->check(CLI::Range(0, 1023));
  app.add_option("--cache", cache, "Default: cold on a GPU, warm on a CPU")
      ->check(CLI::IsMember({"cold", "warm"}));
  app.add_option("--threads", options.threads, "Threads of CPU kernels")
      ->check(CLI::Range(1, 1024));
  app.add_option("--offset", options.offset, "Bytes by which GEMM operands miss their alignment")
      ->check(CLI::Range(0, 255));
  app.add_flag("--built-in", options.built_in, "In your own bench: run flopgate's kernels too");
  app.add_option("--shard", shard, "Run part I of N, each case with its peers")->type_name("I/N");
  app.add_option("--dump", options.dump_folder, "Write wrong GEMM results as CSV in this folder");
  app.add_option("--plant", plant, "Add real work to matching cases, to calibrate a gate")
      ->type_name("REGEX:PERCENT");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  for (const auto& scalar : {options.alpha, options.beta}) {
    if (scalar && !std::isfinite(*scalar)) throw UsageError("--alpha and --beta must be finite");
  }
  if (cache) options.cache = *cache == "cold" ? Cache::cold : Cache::warm;
  if (shard) options.shard = parse_shard(*shard);
  if (plant) parse_plant(*plant, options);
  options.benchmark_arguments = app.remaining();
  options.benchmark_arguments.insert(options.benchmark_arguments.begin(), argv[0]);
  return options;
}

}  // namespace flopgate::bench
