#include "tools/results/file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "tools/results/error.hpp"

namespace flopgate::results {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const {
    if (file != stdin && file != stdout) std::fclose(file);
  }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail(std::string_view action, std::string_view name, int error = errno) {
  throw InputError(
      fmt::format("cannot {} {}: {}", action, name, std::generic_category().message(error)));
}

bool put(const File& file, std::string_view text) {
  return file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string source_name(const fs::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::string read_file(const fs::path& path) {
  const std::string name = source_name(path);
  const File file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) fail("read", name);
  const auto check_size = [&](std::size_t size) {
    if (size <= kMaxFileBytes) return;
    throw InputError(
        fmt::format("{} is over the limit of {} GiB for one file: split the run into a folder of "
                    "files with --benchmark_filter or --shard",
                    name, kMaxFileBytes >> 30));
  };
  check_size(status.st_size);
  std::string text;
  text.reserve(status.st_size);
  std::array<char, 1 << 16> block;
  while (!std::feof(file.get())) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get())) fail("read", name);
    check_size(text.size() + count);
    text.append(block.data(), count);
  }
  return text;
}

void write_file(const fs::path& path, std::string_view text) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  // A device, a pipe or an open descriptor cannot be replaced by renaming.
  if (path == "-" || path == "/dev/stdout") {
    if (!put(File(stdout), text)) fail("write", "to standard output");
    return;
  }
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (!put(File(std::fopen(path.c_str(), "wbe")), text)) fail("write", path.string());
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) fail("write", path.string(), error.value());

  const fs::path draft =
      target.parent_path() / fmt::format(".flopgate-{}-{:x}.tmp", getpid(), std::random_device()());
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (file && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  if (!put(file, text) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    fs::remove(draft, error);
    fail("write", path.string(), cause);
  }
}

}  // namespace flopgate::results
