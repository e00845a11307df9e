// Turns the table of commands into a parser, runs the chosen one and maps errors to exit codes.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iostream>

#include "tools/cli/command.hpp"
#include "tools/cli/publish.hpp"
#include "tools/results/error.hpp"
#include "tools/results/text.hpp"

namespace flopgate::cli {
namespace {

constexpr int kBadInput = 2;
constexpr int kCannotJudge = 3;

constexpr const char* kFooter = R"(Examples:
  flopgate record                        store this machine's baseline
  flopgate check                         run again and gate against it
  flopgate ab main                       the working tree against main, interleaved
  flopgate compare old.json new.json     judge two result files
  flopgate COMMAND --help                a command's options and examples

Exit codes:
  0  judged, no regression
  1  a case is slower, wrong or crashed
  2  bad usage or unreadable input
  3  cannot judge)";

void add_option(CLI::App& app, const Option& option) {
  std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          app.add_flag(option.names, *target, option.help);
        } else {
          CLI::Option* added = app.add_option(option.names, *target, option.help);
          added->type_name(option.value_name)->required(option.required);
          if (*target != T{}) added->capture_default_str();
          // A repeatable option takes one value each time, or it would swallow the positionals.
          if (added->nonpositional()) added->allow_extra_args(false);
        }
      },
      option.target);
}

void add_command(CLI::App& parent, const Command& command, Shared& shared) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) add_option(app, option);
  if (command.takes_threshold) {
    app.add_option_function<std::string>(
           "--threshold",
           [&](const std::string& text) { shared.threshold = results::parse_threshold(text); },
           "Smallest change that matters (default 5%)")
        ->type_name("PERCENT");
  }
  if (command.takes_filter) {
    add_option(app, {"--filter", &shared.filter, "REGEX",
                     "Only cases whose name matches; a leading - excludes them"});
  }
  app.add_option("--format", shared.format, "Output format (default: by the extension of -o)")
      ->type_name("NAME")
      ->check(CLI::IsMember(command.formats));
  add_option(app, {"-o,--output", &shared.output, "FILE", "Write here, not to standard output"});
  if (command.publishes) {
    add_option(app, {"--publish", &shared.publish, "DIR",
                     "Also write every format here; on GitHub Actions, a summary and annotations"});
  }
  std::string footer = "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  app.footer(footer);
}

std::string default_format(const Command& command, const std::filesystem::path& output) {
  std::string format = output.has_extension() ? output.extension().string().substr(1) : "";
  if (format == "md") format = "markdown";
  if (format == "xml") format = "junit";
  return std::ranges::count(command.formats, format) > 0 ? format : command.formats.front();
}

int run(int argc, char** argv) {
  Shared shared;
  shared.argv.assign(argv, argv + argc);
  const std::vector<Command> all = commands();
  CLI::App app("Is the kernel right, how does it stand against its peers, and did it slow down?",
               "flopgate");
  app.set_version_flag("--version", "flopgate " FLOPGATE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  for (const Command& command : all) add_command(app, command, shared);
  app.footer(kFooter);

  const auto chosen = argc > 1 ? std::ranges::find(all, argv[1], &Command::name) : all.end();
  if (chosen != all.end() && chosen->passes_arguments) {
    const auto dashes = std::ranges::find(shared.argv, "--");
    if (dashes != shared.argv.end()) shared.passed.assign(dashes + 1, shared.argv.end());
    argc = static_cast<int>(dashes - shared.argv.begin());
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  if (chosen == all.end()) {
    std::cerr << app.help();
    return kBadInput;
  }
  if (shared.format.empty()) shared.format = default_format(*chosen, shared.output);
  try {
    return chosen->run(shared);
  } catch (const std::exception& error) {
    publish_error(shared, error.what());
    throw;
  }
}

int fail(const std::exception& error, int code) {
  std::cerr << "flopgate: " + results::printable(error.what()) + '\n';
  return code;
}

}  // namespace
}  // namespace flopgate::cli

int main(int argc, char** argv) {
  using namespace flopgate;
  try {
    return cli::run(argc, argv);
  } catch (const results::CannotJudge& error) {
    return cli::fail(error, cli::kCannotJudge);
  } catch (const std::exception& error) {
    return cli::fail(error, cli::kBadInput);
  }
}
