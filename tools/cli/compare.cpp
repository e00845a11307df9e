#include "tools/compare/compare.hpp"

#include <fmt/core.h>

#include <array>
#include <memory>

#include "tools/cli/command.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/cli/publish.hpp"
#include "tools/report/escape.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/folder.hpp"
#include "tools/results/shards.hpp"

namespace flopgate::cli {
namespace {

struct CompareArguments {
  std::string base;
  std::string next;
  std::string base_family;
  std::string next_family;
  std::string project;
  bool allow_different_machine = false;
};

std::array<compare::Side, 2> read_sides(const CompareArguments& arguments) {
  const std::array paths{arguments.base, arguments.next.empty() ? arguments.base : arguments.next};
  std::array<compare::Side, 2> sides;
  results::for_each_in_parallel(paths[0] == paths[1] ? 1 : 2, [&](std::size_t i) {
    sides[i] = {results::source_name(paths[i]), results::read_runs(paths[i])};
  });
  if (paths[0] == paths[1]) sides[1] = sides[0];

  // One shard may meet its counterpart. Against anything else it would pass for the whole suite.
  const auto shard = [](const compare::Side& side) {
    return side.runs.size() == 1 ? results::context_value(side.runs[0].context, "flopgate_shard")
                                 : "";
  };
  if (shard(sides[0]) != shard(sides[1])) {
    for (const compare::Side& side : sides) results::require_all_shards(side.runs, side.source);
  }
  return sides;
}

int run(const CompareArguments& arguments, const Shared& shared) {
  compare::Options options{.policy = load_project(arguments.project, shared).policy,
                           .filter = judge::Pattern(shared.filter),
                           .allow_different_machine = arguments.allow_different_machine};
  if (arguments.base_family.empty() != arguments.next_family.empty()) {
    throw results::InputError("--base-family and --new-family go together");
  }
  if (!arguments.base_family.empty()) {
    options.families = {judge::Pattern(arguments.base_family),
                        judge::Pattern(arguments.next_family)};
  } else if (arguments.next.empty()) {
    throw results::InputError(
        "give NEW, or --base-family and --new-family to compare two families within BASE");
  }
  if (arguments.base == "-" && arguments.next == "-" && !options.families) {
    throw results::InputError("only one side can be standard input");
  }

  auto [base, next] = read_sides(arguments);
  compare::Comparison result = compare::compare(std::move(base), std::move(next), options);
  if (result.verdict.overall == judge::Overall::fail) {
    result.verdict.reproduce = report::shell_command(shared.argv);
  }
  return publish(shared, result.verdict, &result.next);
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  return {
      .name = "compare",
      .summary = "Judge two results: files, or folders of runs or shards",
      .examples = {"flopgate compare old.json new.json",
                   "flopgate compare earlier-runs/ new.json --threshold 2%",
                   "./bench --benchmark_format=json | flopgate compare old.json -",
                   "flopgate compare run.json --base-family BM_memcpy --new-family BM_copy"},
      .options = {{"BASE", &arguments->base, "", "A file, a folder, or - for standard input", true},
                  {"NEW", &arguments->next, "", "The same; may be left out with families"},
                  {"--base-family", &arguments->base_family, "REGEX",
                   "Take the base's cases that match, and set them against"},
                  {"--new-family", &arguments->next_family, "REGEX",
                   "the new side's that match this and are otherwise named alike"},
                  {"--allow-different-machine", &arguments->allow_different_machine, "",
                   "Judge even if the sides ran on different machines"},
                  project_option(arguments->project)},
      .publishes = true,
      .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
