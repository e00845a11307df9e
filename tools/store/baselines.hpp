#pragma once
// The baseline store: a folder for each CPU or GPU model, and any/ for exact counts. Each holds one
// Google Benchmark file for each program, suite and set of arguments.

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/judge/pattern.hpp"
#include "tools/run/program.hpp"

namespace flopgate::store {

inline constexpr const char* kAnyDevice = "any";

/// The model that a case's result depends on.
std::string device_for(const results::Context& context, const results::Case& c);

/// Every model that a program with this context can measure here.
std::set<std::string> devices_in(const results::Context& context);

class Baselines {
 public:
  Baselines(std::filesystem::path root, const run::Program& program, results::Context context);

  /// Where `record` stores this device's cases.
  [[nodiscard]] std::filesystem::path path_for(const std::string& device) const;

  /// The stored cases that `filter` selects: from the file at path_for, or else from the file of
  /// the same suite in that folder that has most of `names`, as after a program was renamed.
  [[nodiscard]] std::optional<results::Run> find(const std::string& device,
                                                 const std::vector<std::string>& names,
                                                 const judge::Pattern& filter) const;
  /// The same, from the folders of models that this machine does not have.
  [[nodiscard]] std::optional<results::Run> find_elsewhere(const std::vector<std::string>& names,
                                                           const judge::Pattern& filter) const;

  /// Stores a device's cases, keeping the old ones that `keeps` names. Gives those it replaced.
  results::Run store(const std::string& device, results::Run cases,
                     const std::function<bool(const std::string&)>& keeps) const;

 private:
  [[nodiscard]] std::optional<results::Run> best_in(
      const std::vector<std::filesystem::path>& folders, const std::vector<std::string>& names,
      const judge::Pattern& filter) const;

  std::filesystem::path root_;
  results::Context context_;
  std::string file_name_;
};

}  // namespace flopgate::store
