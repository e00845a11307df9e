#include "tools/gate/calibrate.hpp"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <random>

#include "tools/cli/measuring.hpp"
#include "tools/report/escape.hpp"
#include "tools/results/file.hpp"
#include "tools/results/text.hpp"

namespace flopgate::cli {
namespace {

namespace fs = std::filesystem;
using results::InputError;

struct CalibrateArguments {
  Measuring measuring;
  std::string command;
  gate::Calibration calibration{.same_runs = 20, .planted_runs = 20};
  std::string slowdown = "10%";
  std::string load = "half";
};

struct Scratch {
  fs::path folder =
      fs::temp_directory_path() / fmt::format("flopgate-{:08x}", std::random_device()());

  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

gate::Calibration calibration_of(const CalibrateArguments& arguments) {
  const std::map<std::string, gate::Load> loads = {
      {"none", gate::Load::none}, {"half", gate::Load::half}, {"all", gate::Load::all}};
  if (arguments.command != "ab" && arguments.command != "check") {
    throw InputError("the command to calibrate is ab or check");
  }
  if (!loads.contains(arguments.load)) throw InputError("--load takes none, half or all");
  gate::Calibration calibration = arguments.calibration;
  if (calibration.same_runs < 0 || calibration.planted_runs < 0) {
    throw InputError("a number of runs cannot be negative");
  }
  calibration.load = loads.at(arguments.load);
  calibration.slowdown = results::parse_threshold(arguments.slowdown);
  return calibration;
}

int run(const CalibrateArguments& arguments, const Shared& shared) {
  const Measuring& measuring = arguments.measuring;
  const gate::Calibration calibration = calibration_of(arguments);
  const judge::Policy policy = load_project(measuring.project_file, shared).policy;
  const run::Plan plan = measuring.plan(shared);
  const fs::path usual = sibling(measuring.suite.empty() ? "flopgate-workload" : "flopgate-bench");
  const run::Program program =
      measuring.program_at(measuring.bench.empty() ? usual : fs::path(measuring.bench), shared);

  const Scratch scratch;
  const fs::path baselines =
      measuring.baselines.empty() ? scratch.folder : fs::path(measuring.baselines);
  if (arguments.command == "check") {
    const auto recorded =
        gate::record(program, policy, plan, {.baselines = baselines, .if_missing = true});
    if (recorded.verdict.overall != judge::Overall::pass)
      throw results::CannotJudge(recorded.verdict.reason);
  }

  const auto trial = [&](const std::vector<std::string>& extra) {
    run::Program changed = program;
    changed.arguments.insert(changed.arguments.end(), extra.begin(), extra.end());
    return arguments.command == "ab" ? gate::ab(program, changed, policy, plan)
                                     : gate::check(changed, policy, plan, {baselines});
  };
  std::string written;
  gate::calibrate(trial, calibration, [&](const std::string& line) {
    if (shared.output.empty()) written.clear();
    written += report::printable(line) + '\n';
    write_output(shared, written);
  });
  return 0;
}

}  // namespace

Command calibrate_command() {
  const auto arguments = std::make_shared<CalibrateArguments>();
  Measuring& measuring = arguments->measuring;
  return {.name = "calibrate",
          .summary = "Count the gate's false alarms and misses on this machine",
          .examples = {"flopgate calibrate ab --runs 100 --planted-runs 40",
                       "flopgate calibrate check --suite quick --filter /cpu/ --slowdown 15%"},
          .options = measuring.options(
              {{"COMMAND", &arguments->command, "ab|check", "The command to calibrate", true},
               {"--runs", &arguments->calibration.same_runs, "N", "Runs on unchanged code"},
               {"--planted-runs", &arguments->calibration.planted_runs, "N",
                "Runs with extra work in one case"},
               {"--slowdown", &arguments->slowdown, "PERCENT", "How much extra work"},
               {"--load", &arguments->load, "none|half|all", "The runs under a bursty load"},
               {"--bench", &measuring.bench, "PATH",
                "A program that takes --plant=REGEX:PERCENT (default: flopgate-workload, or "
                "flopgate-bench with --suite)"},
               {"--baselines", &measuring.baselines, "DIR",
                "Keep check's baseline here, to use it again on another day"}}),
          .formats = {"text"},
          .passes_arguments = true,
          .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
