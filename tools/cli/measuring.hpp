#pragma once
// The options that record, check, ab, bisect and calibrate share.

#include <filesystem>
#include <string>
#include <vector>

#include "tools/cli/command.hpp"
#include "tools/gate/gate.hpp"
#include "tools/run/workshop.hpp"
#include "tools/store/project.hpp"

namespace flopgate::cli {

Option project_option(std::string& target);

/// The project, with --threshold in place of its default threshold.
store::Project load_project(const std::string& file, const Shared& shared);

/// A program that is installed beside flopgate.
std::filesystem::path sibling(const std::string& name);

struct Measuring {
  std::string bench;
  std::string suite;
  std::string budget;
  std::string project_file;
  run::Sampling sampling;
  // Only the commands that name these options take them.
  std::string shard;
  std::string baselines;
  std::string build;
  std::string since;

  /// `own`, and then the options that every measuring command has.
  std::vector<Option> options(std::vector<Option> own);
  Option bench_option();
  Option shard_option();
  Option baselines_option();
  Option build_option();
  Option since_option();

  [[nodiscard]] run::Plan plan(const Shared& shared) const;
  /// Arguments and sampling, with no path yet.
  [[nodiscard]] run::Program blank_program(const Shared& shared) const;
  [[nodiscard]] run::Program program_at(const std::filesystem::path& path,
                                        const Shared& shared) const;
  /// The one that --bench or the project names, or else flopgate-bench.
  [[nodiscard]] run::Program program(const store::Project& project, const Shared& shared) const;
  [[nodiscard]] run::Recipe recipe(const store::Project& project) const;
  [[nodiscard]] std::filesystem::path store(const store::Project& project) const;
};

/// Adds the command that reproduces a failure, and publishes. Returns the exit code.
int finish(const Shared& shared, gate::Result& result);

}  // namespace flopgate::cli
