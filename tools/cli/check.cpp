#include <memory>

#include "tools/cli/measuring.hpp"
#include "tools/results/write.hpp"
#include "tools/store/loosening.hpp"

namespace flopgate::cli {
namespace {

struct CheckArguments {
  Measuring measuring;
  gate::CheckOptions options;
  std::string save;
};

int run(CheckArguments& arguments, const Shared& shared) {
  const Measuring& measuring = arguments.measuring;
  const store::Project project = load_project(measuring.project_file, shared);
  arguments.options.baselines = measuring.store(project);
  std::vector<judge::GateChange> changes;
  if (!measuring.since.empty()) {
    changes = store::gate_changes(project, arguments.options.baselines, measuring.since);
  }
  gate::Result result = gate::check(measuring.program(project, shared), project.policy,
                                    measuring.plan(shared), arguments.options);
  result.verdict.gate_changes = std::move(changes);
  if (!arguments.save.empty()) results::write_run(arguments.save, result.next);
  return finish(shared, result);
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  Measuring& measuring = arguments->measuring;
  return {.name = "check",
          .summary = "Run a suite again and gate against the stored baseline",
          .examples = {"flopgate check", "flopgate check --filter /cuda/ --threshold 1%",
                       "flopgate check --bench build/my_benchmarks --since origin/main",
                       "flopgate check --shard 2/8 --save shards/2.json"},
          .options = measuring.options(
              {measuring.bench_option(),
               measuring.baselines_option(),
               measuring.shard_option(),
               measuring.since_option(),
               {"--allow-different-machine", &arguments->options.allow_different_machine, "",
                "Use another machine's baseline where this one has none"},
               {"--only-recorded", &arguments->options.only_recorded, "",
                "Pass although some devices have no baseline"},
               {"--save", &arguments->save, "FILE", "Write the new samples here"}}),
          .passes_arguments = true,
          .publishes = true,
          .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
