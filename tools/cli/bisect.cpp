#include <algorithm>
#include <memory>

#include "tools/cli/measuring.hpp"
#include "tools/gate/revisions.hpp"

namespace flopgate::cli {
namespace {

struct BisectArguments {
  Measuring measuring;
  std::string good;
  std::string bad;
};

int run(const BisectArguments& arguments, const Shared& shared) {
  const Measuring& measuring = arguments.measuring;
  const store::Project project = load_project(measuring.project_file, shared);
  gate::Result result =
      gate::bisect(project.root(), measuring.recipe(project), arguments.good, arguments.bad,
                   measuring.blank_program(shared), project.policy, measuring.plan(shared));

  // One comparison reproduces the finding, with no need to search again.
  Shared as_ab = shared;
  as_ab.argv[1] = "ab";
  const auto bad = std::find(as_ab.argv.begin() + 2, as_ab.argv.end(), arguments.bad);
  *bad = result.verdict.new_source;
  return finish(as_ab, result);
}

}  // namespace

Command bisect_command() {
  const auto arguments = std::make_shared<BisectArguments>();
  Measuring& measuring = arguments->measuring;
  return {
      .name = "bisect",
      .summary = "Find the commit that slowed a case",
      .examples = {"flopgate bisect v1.2 HEAD --filter gemm/cpu/auto",
                   "flopgate bisect v1.2 main --build 'make bench' --bench out/bench"},
      .options = measuring.options({{"GOOD", &arguments->good, "REVISION", "A fast commit", true},
                                    {"BAD", &arguments->bad, "REVISION", "A later, slow one", true},
                                    measuring.build_option(),
                                    measuring.bench_option(),
                                    measuring.shard_option()}),
      .passes_arguments = true,
      .publishes = true,
      .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
