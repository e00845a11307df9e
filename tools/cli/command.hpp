#pragma once
// A command described as plain data, so that only main.cpp pays for compiling CLI11.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace flopgate::cli {

/// The options that mean the same in every command.
struct Shared {
  /// As a fraction; empty when not given, so that a project file can supply it.
  std::optional<double> threshold;
  std::string filter;
  /// One of the command's `formats`: as given, else from the output's extension, else the first.
  std::string format;
  /// Empty for standard output.
  std::string output;
  /// The folder that gets the verdict in every format; see publish.hpp.
  std::string publish;
  /// What follows `--`, for commands that set `passes_arguments`.
  std::vector<std::string> passed;
  /// The whole command line, program name first.
  std::vector<std::string> argv;
};

struct Option {
  /// "--name", "-n,--name", or "NAME" for a positional argument.
  std::string names;
  /// Must outlive the command: keep it in a shared_ptr that `run` holds. Its first value is the
  /// default, shown in the help. A bool is a flag; a vector option may be repeated.
  std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*> target;
  /// What stands for the value in the help, such as "DIR".
  std::string value_name;
  std::string help;
  bool required = false;
};

struct Command {
  std::string name;
  std::string summary;
  /// Shown under the options, one command line or comment to an entry.
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::vector<std::string> formats = {"text", "markdown", "json", "csv", "junit", "html"};
  bool takes_threshold = true;
  bool takes_filter = true;
  bool passes_arguments = false;
  /// Whether it ends in publish(), and so takes --publish.
  bool publishes = false;
  /// Returns the exit code. An exception prints its message and exits with 2, or with 3 if it is
  /// a results::CannotJudge.
  std::function<int(const Shared&)> run;
};

/// Every command, in the order of the help.
std::vector<Command> commands();

/// Writes to the `-o` file, atomically, or else to standard output.
void write_output(const Shared& shared, std::string_view text);

}  // namespace flopgate::cli
