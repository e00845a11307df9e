#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "tools/cli/measuring.hpp"
#include "tools/gate/revisions.hpp"
#include "tools/results/write.hpp"
#include "tools/run/git.hpp"
#include "tools/store/loosening.hpp"

namespace flopgate::cli {
namespace {

namespace fs = std::filesystem;

struct AbArguments {
  Measuring measuring;
  std::array<std::string, 2> sides;
  std::array<std::vector<std::string>, 2> side_arguments;
  std::string save;
};

/// The commit that a side names; nothing for a program.
std::optional<std::string> commit_of(const std::string& side, const fs::path& root) {
  std::error_code unreadable;
  if (fs::is_regular_file(side, unreadable) && access(side.c_str(), X_OK) == 0) return std::nullopt;
  if (auto commit = run::find_commit(root, side)) return commit;
  throw results::InputError(
      fmt::format("'{}' is neither an executable file nor a git revision{}", side,
                  side.ends_with(".json") ? ": `flopgate compare` judges result files" : ""));
}

int run(const AbArguments& arguments, const Shared& shared) {
  const Measuring& measuring = arguments.measuring;
  const store::Project project = load_project(measuring.project_file, shared);
  const run::Plan plan = measuring.plan(shared);
  const run::Program blank = measuring.blank_program(shared);
  std::array<std::string, 2> labels = arguments.sides;
  std::array<std::optional<std::string>, 2> commits = {commit_of(labels[0], project.root())};
  if (!labels[1].empty()) {
    commits[1] = commit_of(labels[1], project.root());
  } else if (!commits[0]) {
    throw results::InputError(
        "give NEW too: only a git revision can be set against the working tree");
  }

  std::optional<run::Workshop> workshop;
  if (commits[0] || commits[1]) workshop.emplace(project.root(), measuring.recipe(project));
  std::string since = measuring.since;
  const bool uncommitted = labels[1].empty();
  if (uncommitted) {
    commits[1] = workshop->snapshot();
    labels[1] = "the working tree";
  }
  // The settings in force are the working tree's, whichever revision is measured.
  if (since.empty() && commits[0]) since = labels[0];
  std::vector<judge::GateChange> changes;
  if (!since.empty()) changes = store::gate_changes(project, measuring.store(project), since);

  std::vector<run::WorkTree> trees;
  std::array<run::Program, 2> programs;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    if (commits[i]) trees.push_back(workshop->reserve(*commits[i]));
    programs[i] = commits[i]
                      ? gate::build_program(*workshop, trees.back(), *commits[i], labels[i], blank)
                      : measuring.program_at(labels[i], shared);
    for (const std::string& argument : arguments.side_arguments[i]) {
      programs[i].arguments.push_back(argument);
      programs[i].label += ' ' + argument;
    }
  }
  if (uncommitted) programs[1].commit.clear();

  gate::Result result = gate::ab(programs[0], programs[1], project.policy, plan);
  result.verdict.gate_changes = std::move(changes);
  if (!arguments.save.empty()) {
    const run::Uninterrupted writing;
    results::write_run(fs::path(arguments.save) / "base.json", result.base);
    results::write_run(fs::path(arguments.save) / "new.json", result.next);
  }
  return finish(shared, result);
}

}  // namespace

Command ab_command() {
  const auto arguments = std::make_shared<AbArguments>();
  Measuring& measuring = arguments->measuring;
  return {
      .name = "ab",
      .summary = "Measure two programs or git revisions in alternation, and judge",
      .examples = {"flopgate ab ./bench_old ./bench_new", "flopgate ab main",
                   "flopgate ab v1.2 HEAD --build 'make bench' --bench out/bench",
                   "flopgate ab ./bench ./bench --new-arg=--fast_path --save samples"},
      .options = measuring.options(
          {{"BASE", arguments->sides.data(), "PROGRAM|REVISION", "The side to judge against", true},
           {"NEW", &arguments->sides[1], "PROGRAM|REVISION", "Default: the working tree"},
           measuring.build_option(),
           measuring.bench_option(),
           measuring.shard_option(),
           measuring.since_option(),
           {"--base-arg", arguments->side_arguments.data(), "ARGUMENT", "Passed to BASE alone"},
           {"--new-arg", &arguments->side_arguments[1], "ARGUMENT", "Passed to NEW alone"},
           {"--save", &arguments->save, "DIR", "Write base.json and new.json here, for compare"}}),
      .passes_arguments = true,
      .publishes = true,
      .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
