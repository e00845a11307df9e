#include "tools/history/history.hpp"

#include <fmt/core.h>

#include <map>
#include <memory>

#include "tools/cli/command.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/history/append.hpp"
#include "tools/history/findings.hpp"
#include "tools/history/render.hpp"
#include "tools/results/error.hpp"
#include "tools/results/text.hpp"

namespace flopgate::cli {
namespace {

struct HistoryArguments {
  std::string folder;
  std::string add;
  std::string commit;
  std::string order = "auto";
  std::string repository = ".";
  std::string project;
  int fail_within = 0;
  bool allow_different_machine = false;
};

history::Options options_of(const HistoryArguments& arguments, const Shared& shared) {
  static const std::map<std::string, history::Order> kOrders = {{"auto", history::Order::automatic},
                                                                {"commit", history::Order::commit},
                                                                {"date", history::Order::date},
                                                                {"name", history::Order::name}};
  if (!kOrders.contains(arguments.order)) {
    throw results::InputError("--order is auto, commit, date or name, not '" + arguments.order +
                              "'");
  }
  if (arguments.fail_within < 0) throw results::InputError("--fail-within takes a number of runs");
  if (!arguments.commit.empty() && arguments.add.empty()) {
    throw results::InputError("--commit goes with --add");
  }
  return {.policy = load_project(arguments.project, shared).policy,
          .filter = judge::Pattern(shared.filter),
          .order = kOrders.at(arguments.order),
          .repository = arguments.repository,
          .allow_different_machine = arguments.allow_different_machine};
}

int run(const HistoryArguments& arguments, const Shared& shared) {
  const history::Options options = options_of(arguments, shared);
  if (!arguments.add.empty()) {
    const auto file =
        history::append_run(arguments.folder, arguments.add, arguments.commit, options.repository);
    fmt::print(stderr, "Added {}\n", results::printable(file.string()));
  }
  const history::History found = history::load_history(arguments.folder, options);
  const bool colour = shared.output.empty() && report::stdout_wants_colour();
  write_output(shared, history::render(found, report::kFormatNames.at(shared.format), colour));
  return history::slower_within(found, arguments.fail_within) ? 1 : 0;
}

}  // namespace

Command history_command() {
  const auto arguments = std::make_shared<HistoryArguments>();
  return {
      .name = "history",
      .summary = "Trends and change points over many runs",
      .examples = {"flopgate history runs/", "flopgate history runs/ -o trends.html",
                   "flopgate history runs/ --add tonight.json --fail-within 5"},
      .options = {{"DIR", &arguments->folder, "", "A folder with a result file for each run", true},
                  {"--add", &arguments->add, "PATH",
                   "First store this run in DIR: a file, a folder of shards, or -"},
                  {"--commit", &arguments->commit, "REV",
                   "What the added run measured (default: what it says, else HEAD)"},
                  {"--order", &arguments->order, "BY",
                   "commit, date, name, or the first that works"},
                  {"--repo", &arguments->repository, "DIR", "The repository that has the commits"},
                  project_option(arguments->project),
                  {"--fail-within", &arguments->fail_within, "RUNS",
                   "Exit with 1 if a case slowed in this many latest runs"},
                  {"--allow-different-machine", &arguments->allow_different_machine, "",
                   "One series for a case, whatever machines it ran on"}},
      .formats = {"text", "markdown", "json", "csv", "html"},
      .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
