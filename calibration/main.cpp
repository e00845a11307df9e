// flopgate-workload: an ordinary Google Benchmark program for `flopgate calibrate` to measure.
// --plant=REGEX:PERCENT makes the matching cases do that much more work, under the same names.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "calibration/workloads.hpp"
#include "tools/judge/pattern.hpp"

namespace {

struct Plant {
  flopgate::judge::Pattern pattern;
  double share = 0;
};

Plant parse_plant(const std::string& argument) {
  const std::string flag = "--plant=";
  const auto colon = argument.rfind(':');
  if (!argument.starts_with(flag) || colon == std::string::npos) {
    throw std::invalid_argument("expected --plant=REGEX:PERCENT, not " + argument);
  }
  return {flopgate::judge::Pattern(argument.substr(flag.size(), colon - flag.size())),
          std::stod(argument.substr(colon + 1)) / 100};
}

void measure(benchmark::State& state, const flopgate::calibration::Step& step, double extra) {
  double owed = 0.5;
  for ([[maybe_unused]] auto iteration : state) {
    owed += 1 + extra;
    while (owed >= 1) {
      step();
      owed -= 1;
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  Plant plant;
  for (int i = 1; i < argc; ++i) plant = parse_plant(argv[i]);
  for (const auto& workload : flopgate::calibration::workloads()) {
    const double extra = plant.pattern.matches(workload.name) ? plant.share : 0;
    benchmark::RegisterBenchmark(workload.name.c_str(), [workload, extra](benchmark::State& state) {
      measure(state, workload.prepare(), extra);
    });
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "flopgate-workload: %s\n", error.what());
  return 2;
}
