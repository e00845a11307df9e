#pragma once

#include <filesystem>
#include <string>

namespace flopgate::history {

/// Stores a file, or a folder's runs and shards as one run, under a name of its date, commit and
/// content: adding it twice stores it once, and two jobs never collide. `commit` replaces the run's
/// own; with neither, it is the HEAD of `repository`, if that is one. Gives the new file.
std::filesystem::path append_run(const std::filesystem::path& folder,
                                 const std::filesystem::path& result, const std::string& commit,
                                 const std::filesystem::path& repository);

}  // namespace flopgate::history
