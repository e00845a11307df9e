#pragma once
// Questions to the user's repository. Nothing here writes to its tree, index, refs or objects.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/run/process.hpp"

namespace flopgate::run {

/// Runs git in `folder` and gives its output without the last newline. Throws InputError.
std::string git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                std::vector<std::string> environment = {});

/// The same, but nothing where git fails or is not installed.
std::optional<std::string> try_git(const std::filesystem::path& folder,
                                   std::vector<std::string> arguments);

/// The full id of the commit that `revision` names in the repository around `folder`.
std::optional<std::string> find_commit(const std::filesystem::path& folder,
                                       const std::string& revision);

/// The same, or an InputError.
std::string require_commit(const std::filesystem::path& folder, const std::string& revision);

}  // namespace flopgate::run
