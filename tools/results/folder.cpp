#include "tools/results/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "tools/results/error.hpp"
#include "tools/results/read.hpp"
#include "tools/results/shards.hpp"

namespace flopgate::results {

namespace fs = std::filesystem;

std::vector<fs::path> result_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((path.extension() == ".json" || path.extension() == ".JSON") &&
               !entry->is_directory()) {
      files.push_back(path);
    }
  }
  if (error) throw InputError(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  if (files.empty()) throw InputError(fmt::format("{} holds no .json file", folder.string()));
  std::ranges::sort(files);
  return files;
}

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        errors[i] = std::current_exception();
        next = count;
      }
    }
  };
  // Each thread holds a whole file in memory.
  const std::size_t threads =
      std::min<std::size_t>({count, std::thread::hardware_concurrency(), 8});
  std::vector<std::jthread> helpers;
  for (std::size_t i = 1; i < threads; ++i) helpers.emplace_back(drain);
  drain();
  helpers.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

std::vector<Run> read_runs(const fs::path& path) {
  std::error_code unreadable;
  const bool is_folder = path != "-" && fs::is_directory(path, unreadable);
  const std::vector<fs::path> files = is_folder ? result_files(path) : std::vector{path};
  std::vector<Run> runs(files.size());
  for_each_in_parallel(files.size(), [&](std::size_t i) { runs[i] = read_run(files[i]); });
  if (is_folder) require_all_shards(runs, path.string());
  return runs;
}

}  // namespace flopgate::results
