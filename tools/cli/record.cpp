#include <memory>

#include "tools/cli/measuring.hpp"
#include "tools/results/error.hpp"
#include "tools/results/write.hpp"

namespace flopgate::cli {
namespace {

struct RecordArguments {
  Measuring measuring;
  gate::RecordOptions options;
  std::string save;
};

int run(RecordArguments& arguments, const Shared& shared) {
  const Measuring& measuring = arguments.measuring;
  const int processes = arguments.options.processes;
  if (processes != 0 && (processes < 2 || processes > 1000)) {
    throw results::InputError("--processes must be from 2 to 1000");
  }
  const store::Project project = load_project(measuring.project_file, shared);
  arguments.options.baselines = measuring.store(project);
  gate::Result result = gate::record(measuring.program(project, shared), project.policy,
                                     measuring.plan(shared), arguments.options);
  if (!arguments.save.empty()) results::write_run(arguments.save, result.next);
  return finish(shared, result);
}

}  // namespace

Command record_command() {
  const auto arguments = std::make_shared<RecordArguments>();
  Measuring& measuring = arguments->measuring;
  return {.name = "record",
          .summary = "Run a suite and store this machine's baseline",
          .examples = {"flopgate record", "flopgate record --suite classic --filter /cuda/",
                       "flopgate record --bench build/my_benchmarks -- --my_flag=1"},
          .options = measuring.options(
              {measuring.bench_option(),
               measuring.baselines_option(),
               measuring.shard_option(),
               {"--processes", &arguments->options.processes, "N",
                "For each case (default: as many as its noise calls for)"},
               {"--if-missing", &arguments->options.if_missing, "",
                "Leave alone each device that has a baseline"},
               {"--save", &arguments->save, "FILE", "Also write all the samples here"}}),
          .passes_arguments = true,
          .publishes = true,
          .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
