// Registers the catalog with Google Benchmark and runs it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <set>

#include "bench/catalog.hpp"
#include "bench/verify/operands.hpp"
#include "common/names.hpp"
#include "flopgate/bench.hpp"

namespace flopgate::bench {
namespace {

/// Google Benchmark 1.8 brought both skip messages and the suffix of --benchmark_min_time.
template <class State>
constexpr bool kHasSkips = requires(State& state) { state.SkipWithMessage(""); };

template <class State>
void skip(State& state, const std::string& reason) {
  if constexpr (kHasSkips<State>) {
    state.SkipWithMessage(reason);
  } else {
    state.SkipWithError(("skipped: " + reason).c_str());
  }
}

/// Puts a short default first, and rewrites either spelling for the library at hand.
void settle_min_time(Options& options) {
  const std::string flag = "--benchmark_min_time=";
  std::vector<std::string>& arguments = options.benchmark_arguments;
  arguments.insert(arguments.begin() + 1, flag + "0.02");
  for (std::string& argument : arguments) {
    if (!argument.starts_with(flag)) continue;
    char* end = nullptr;
    const double value = std::strtod(argument.c_str() + flag.size(), &end);
    const std::string unit = end;
    if (!(value >= 0) || end == argument.c_str() + flag.size() ||
        (!unit.empty() && unit != "s" && unit != "x")) {
      throw UsageError(argument + ": give seconds such as 0.1s, or a count such as 100x");
    }
    if (unit == "x") options.iterations = static_cast<std::int64_t>(value);
    argument = fmt::format("{}{:.9f}{}", flag, value, kHasSkips<benchmark::State> ? "s" : "");
  }
}

void keep_shard(Catalog& catalog) {
  // With the suffixes that Google Benchmark adds, so that the split is the one that flopgate makes.
  const auto printed = [](const Case& entry) {
    return entry.name + (entry.clock == Clock::manual ? kManualTime
                         : entry.clock == Clock::real ? kRealTime
                                                      : "");
  };
  std::set<std::string> names;
  for (const Case& entry : catalog.cases) names.insert(printed(entry));
  const auto own = catalog.options.shard.share_of(names, catalog.context);
  std::erase_if(catalog.cases, [&](const Case& entry) { return !own.contains(printed(entry)); });
  catalog.context["flopgate_shard"] = catalog.options.shard.text();
}

void check_guests(const std::vector<GemmKernel>& guests) {
  for (const GemmKernel& guest : guests) {
    if (guest.name.empty() || guest.name.find_first_of("/:") != std::string::npos) {
      throw UsageError(fmt::format("a kernel needs a name without / or :, not '{}'", guest.name));
    }
    if (!guest.covers || !guest.refusal || !guest.plan) {
      throw UsageError(fmt::format("the kernel '{}' needs both covers and plan", guest.name));
    }
  }
}

Catalog build_catalog(const Options& options, const std::vector<GemmKernel>& guests) {
  check_guests(guests);
  Catalog catalog{options, select_suite(options), guests};
  catalog.context = {{"flopgate_format", "1"},
                     {"flopgate_suite", catalog.suite.name},
                     {"flopgate_compiler", FLOPGATE_COMPILER},
                     {"flopgate_controls", "control_seconds"},
                     {"flopgate_limits", "limit/"}};
  if (catalog.guests_only()) {
    // Every GEMM shape of the suite, in whatever layout a guest has.
    for (GemmRow& row : catalog.suite.gemm) row.layouts.clear();
    catalog.suite.reductions.clear();
    catalog.suite.wmma = false;
  }
  if (catalog.wants(Backend::cpu)) add_cpu_cases(catalog);
#if FLOPGATE_HAS_CUDA
  if (catalog.wants(Backend::cuda)) add_cuda_cases(catalog);
#else
  if (options.device) throw UsageError("--device: this build has no CUDA");
  if (catalog.wants(Backend::cuda)) {
    catalog.left_out.emplace_back("CUDA cases: this build has no CUDA");
  }
#endif
  if (catalog.wants(Backend::mlu) || catalog.wants(Backend::mlu_emu)) add_mlu_cases(catalog);
  std::set<std::string_view> names;
  for (const Case& entry : catalog.cases) {
    if (!names.insert(entry.name).second) throw UsageError("two kernels make " + entry.name);
  }
  if (!options.shard.is_whole()) keep_shard(catalog);
  return catalog;
}

/// Runs a case, and repeats a refusal or a failure instead of meeting it again.
class Runner {
 public:
  Runner(const Case& entry, std::vector<std::string>& failures)
      : entry_(entry), failures_(failures) {}

  void operator()(benchmark::State& state) {
    try {
      if (!refusal_ && !failure_) entry_.run(state);
    } catch (const Refused& reason) {
      refusal_ = reason.what();
    } catch (const WrongResult& wrong) {
      fail(std::string("wrong result: ") + wrong.what());
    } catch (const std::exception& error) {
      fail(error.what());
    }
    if (refusal_) skip(state, *refusal_);
    if (failure_) state.SkipWithError(failure_->c_str());
  }

 private:
  void fail(const std::string& message) {
    failure_ = message;
    failures_.push_back(entry_.name + ": " + message);
  }

  const Case& entry_;
  std::vector<std::string>& failures_;
  std::optional<std::string> refusal_;
  std::optional<std::string> failure_;
};

void register_case(const Case& entry, const Options& options, std::vector<std::string>& failures) {
  auto runner = std::make_shared<Runner>(entry, failures);
  auto* registered = benchmark::RegisterBenchmark(
      entry.name.c_str(), [runner](benchmark::State& state) { (*runner)(state); });
  registered->Unit(benchmark::kMicrosecond);
  if (entry.clock == Clock::manual) registered->UseManualTime();
  if (entry.clock == Clock::real) registered->UseRealTime();
  const std::int64_t iterations = entry.once ? 1 : options.iterations;
  if (iterations > 0) registered->Iterations(iterations);
}

int run(Options options, const std::vector<GemmKernel>& guests) {
  settle_min_time(options);
  std::vector<char*> arguments;
  arguments.reserve(options.benchmark_arguments.size());
  for (std::string& argument : options.benchmark_arguments) arguments.push_back(argument.data());
  int count = static_cast<int>(arguments.size());
  // Google Benchmark answers a bad value of its own flags by printing help and exiting with 0.
  benchmark::Initialize(&count, arguments.data(),
                        [] { throw UsageError("a --benchmark_* flag has a bad value"); });
  if (count > 1) throw UsageError(fmt::format("unknown or malformed flag '{}'", arguments[1]));

  const Catalog catalog = build_catalog(options, guests);
  for (const std::string& note : catalog.left_out) fmt::print(stderr, "Left out: {}\n", note);
  for (const auto& [key, value] : catalog.context) benchmark::AddCustomContext(key, value);
  std::vector<std::string> failures;
  for (const Case& entry : catalog.cases) register_case(entry, options, failures);
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  benchmark::Shutdown();

  if (matched == 0) throw UsageError("no case matches; --benchmark_list_tests shows the names");
  for (const std::string& failure : failures) fmt::print(stderr, "FAILED {}\n", failure);
  return failures.empty() ? 0 : 1;
}

}  // namespace
}  // namespace flopgate::bench

int flopgate::bench_main(int argc, char** argv, const std::vector<GemmKernel>& guests) {
  try {
    const std::optional<bench::Options> options = bench::parse_options(argc, argv);
    return options ? bench::run(*options, guests) : 0;
  } catch (const bench::UsageError& error) {
    fmt::print(stderr, "{}: {} (see --help)\n", argv[0], error.what());
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", argv[0], error.what());
    return 1;
  }
}
