#pragma once
// flopgate.json, the optional project file.

#include <filesystem>
#include <string>

#include "tools/judge/policy.hpp"

namespace flopgate::store {

inline constexpr const char* kProjectFile = "flopgate.json";

struct Project {
  /// The file, which need not exist. Paths are relative to its folder.
  std::filesystem::path file;
  judge::Policy policy;
  /// Empty where the file is silent.
  std::string build;
  std::string bench;
  std::string baselines = "baselines";

  [[nodiscard]] std::filesystem::path root() const { return file.parent_path(); }
};

/// Throws InputError, naming `file` and the setting.
Project parse_project(const std::string& text, const std::filesystem::path& file);

/// Reads `given`, or else the nearest project file from here up to the repository's top. Without
/// one, the project is that top, or the current folder outside a repository.
Project load_project(const std::string& given);

}  // namespace flopgate::store
