#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tools/judge/verdict.hpp"
#include "tools/results/run.hpp"
#include "tools/run/process.hpp"

namespace flopgate::report::testing {

/// Names that mean something in one of the formats.
const std::vector<std::string>& awkward_names();

judge::CaseVerdict timed(const std::string& name, judge::Outcome outcome, double ratio);
/// Two cases slower, one failed, one faster and two the same.
judge::Verdict failing_verdict();

results::Case measured(const std::string& name, const std::vector<double>& seconds,
                       const std::map<std::string, double>& per_iteration = {});
/// Two kernels and two peers on three problems, with the machine's limits.
results::Run kernel_run();

/// A fresh folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Runs a shell command here, with the built programs on PATH.
  run::Exit shell(const std::string& command, std::vector<std::string> environment = {}) const;
  [[nodiscard]] bool has_program(const std::string& name) const;

  std::filesystem::path path;
};

}  // namespace flopgate::report::testing
