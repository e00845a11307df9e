#pragma once
// Folders of result files.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// The .json files at any depth that are not hidden, by path. An InputError when there are none.
std::vector<std::filesystem::path> result_files(const std::filesystem::path& folder);

/// Calls `work` on 0 to `count` - 1 on several threads, and throws the lowest index's exception.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// A file's run, or each of a folder's. A shard missing from a folder is an InputError.
std::vector<Run> read_runs(const std::filesystem::path& path);

}  // namespace flopgate::results
