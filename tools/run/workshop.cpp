#include "tools/run/workshop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "tools/results/file.hpp"
#include "tools/run/git.hpp"
#include "tools/run/slug.hpp"

namespace flopgate::run {
namespace {

namespace fs = std::filesystem;

// Enough for a base, the working tree and one other revision to stay built.
constexpr int kKeptTrees = 3;

// Inside a git hook these point at the user's repository, wherever git is run.
const std::vector<std::string> kElsewhere = {"GIT_DIR",        "GIT_WORK_TREE",
                                             "GIT_INDEX_FILE", "GIT_PREFIX",
                                             "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};

fs::path cache_home() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::absolute(cache);
  if (const char* home = std::getenv("HOME")) return fs::absolute(home) / ".cache";
  throw results::InputError("set HOME or XDG_CACHE_HOME: revisions are built under it");
}

fs::path git_path(const fs::path& top, const std::string& name) {
  return top / git(top, {"rev-parse", "--git-path", name});
}

std::string stamp_in(const fs::path& tree) {
  return fs::exists(tree / "built") ? results::read_file(tree / "built") : "";
}

}  // namespace

Workshop::Workshop(const fs::path& project, Recipe recipe)
    : recipe_(std::move(recipe)),
      top_(git(project, {"rev-parse", "--show-toplevel"})),
      prefix_(git(project, {"rev-parse", "--show-prefix"})),
      objects_(git_path(top_, "objects")),
      cache_(cache_home() / "flopgate" /
             fmt::format("{}-{}", slug(top_.filename()), short_hash(top_ / prefix_))) {
  if (recipe_.product.is_absolute() ||
      recipe_.product.lexically_normal().string().starts_with("..")) {
    throw results::InputError(fmt::format(
        "the program of a revision must lie inside the project, given by a relative path, not {}",
        recipe_.product.string()));
  }
  fs::create_directories(cache_ / "objects");
}

std::string Workshop::snapshot() const {
  const auto lock = lock_folder(cache_ / "snapshot");
  const fs::path index = cache_ / "snapshot" / "index";
  fs::remove(index);
  fs::remove(cache_ / "snapshot" / "index.lock");
  if (const fs::path own = git_path(top_, "index"); fs::exists(own)) {
    fs::copy_file(own, index);
    // Git rereads the files that are as new as the index, in case they changed in the same tick.
    fs::last_write_time(index, fs::last_write_time(own));
  }
  std::vector<std::string> aside = {
      fmt::format("GIT_INDEX_FILE={}", index.string()),
      fmt::format("GIT_OBJECT_DIRECTORY={}", (cache_ / "objects").string())};
  results::write_file(cache_ / "objects/info/alternates", objects_.string() + '\n');
  // With a fixed author and date, the same edits give the same commit, which stays built.
  for (const char* role : {"AUTHOR", "COMMITTER"}) {
    for (const char* field : {"NAME=flopgate", "EMAIL=", "DATE=2000-01-01T00:00:00Z"}) {
      aside.push_back(fmt::format("GIT_{}_{}", role, field));
    }
  }
  git(top_, {"-c", "core.splitIndex=false", "add", "--all"}, aside);
  const std::string tree = git(top_, {"-c", "core.splitIndex=false", "write-tree"}, aside);
  return git(top_, {"commit-tree", "--no-gpg-sign", "-m", "Working tree", tree}, aside);
}

WorkTree Workshop::reserve(const std::string& commit) const {
  const auto folder_of = [&](int i) { return cache_ / fmt::format("tree-{}", i); };
  // Only a snapshot's commit is missing from the user's repository.
  const auto is_snapshot = [&](const std::string& text) {
    return !text.empty() && !try_git(top_, {"cat-file", "-e", text.substr(0, text.find('\n'))});
  };
  const bool of_edits = is_snapshot(commit);
  // First the tree that holds the commit; for edits, the one with the last edits; then the oldest.
  std::vector<std::tuple<bool, bool, fs::file_time_type, int>> ranking;
  for (int i = 0; i < kKeptTrees; ++i) {
    std::error_code never_used;
    const std::string held = stamp_in(folder_of(i));
    ranking.emplace_back(held != stamp(commit), !(of_edits && is_snapshot(held)),
                         fs::last_write_time(folder_of(i), never_used), i);
  }
  std::ranges::sort(ranking);
  for (int i = 0;; ++i) {
    const fs::path folder = folder_of(i < kKeptTrees ? std::get<int>(ranking[i]) : i);
    if (auto lock = lock_folder(folder, false)) {
      fs::last_write_time(folder, fs::file_time_type::clock::now());
      return {folder, std::move(*lock)};
    }
  }
}

fs::path Workshop::build(const WorkTree& tree, const std::string& commit) const {
  const fs::path source = tree.folder / "source";
  fs::path project = source / prefix_;
  const fs::path product = project / recipe_.product;
  if (stamp_in(tree.folder) == stamp(commit) && fs::exists(product)) return project;

  // Neither an interrupted build nor the last revision's program may pass for this one.
  fs::remove(tree.folder / "built");
  fs::remove(product);
  try {
    check_out(source, commit);
  } catch (const results::InputError&) {
    fs::remove_all(source);  // An interrupt left a lock behind, or git pruned a borrowed object.
    check_out(source, commit);
  }
  if (!fs::is_directory(project))
    throw BuildFailed(fmt::format("it has no folder {}", prefix_.string()));
  const Exit exit = execute({.arguments = {"sh", "-c", recipe_.command},
                             .folder = project,
                             .environment = kElsewhere,
                             .logs_only = true});
  if (!exit.ok()) throw BuildFailed(fmt::format("`{}` {}", recipe_.command, exit.describe(20)));
  if (!fs::exists(product)) {
    throw BuildFailed(fmt::format("`{}` did not make {}: name the program with --bench",
                                  recipe_.command, recipe_.product.string()));
  }
  results::write_file(tree.folder / "built", stamp(commit));
  return project;
}

void Workshop::check_out(const fs::path& source, const std::string& commit) const {
  if (!fs::exists(source / ".git/objects/info/alternates")) {
    const std::string format = git(top_, {"rev-parse", "--show-object-format"});
    git(cache_, {"init", "--quiet", "--template=", "--object-format=" + format, source},
        kElsewhere);
    // Submodules may be addressed relative to the origin.
    const auto origin = try_git(top_, {"remote", "get-url", "origin"});
    git(source, {"config", "remote.origin.url", origin.value_or(top_)}, kElsewhere);
    results::write_file(source / ".git/objects/info/alternates",
                        fmt::format("{}\n{}\n", objects_.string(), (cache_ / "objects").string()));
  }
  git(source,
      {"-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--force", "--detach", commit},
      kElsewhere);
  if (fs::exists(source / ".gitmodules")) {
    git(source, {"submodule", "--quiet", "update", "--init", "--recursive", "--force"}, kElsewhere);
  }
}

std::string Workshop::stamp(const std::string& commit) const {
  return fmt::format("{}\n{}\n{}\n", commit, recipe_.command, recipe_.product.string());
}

}  // namespace flopgate::run
