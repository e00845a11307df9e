#include "tools/run/git.hpp"

#include <fmt/core.h>

#include "tools/results/error.hpp"

namespace flopgate::run {

std::string git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), "git");
  Exit exit = execute({std::move(arguments), folder, std::move(environment)});
  if (!exit.ok()) throw results::InputError(fmt::format("git {}", exit.describe()));
  if (exit.out.ends_with('\n')) exit.out.pop_back();
  return std::move(exit.out);
}

std::optional<std::string> try_git(const std::filesystem::path& folder,
                                   std::vector<std::string> arguments) try {
  return git(folder, std::move(arguments));
} catch (const results::InputError&) {
  return std::nullopt;
}

std::optional<std::string> find_commit(const std::filesystem::path& folder,
                                       const std::string& revision) {
  return try_git(folder, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
}

std::string require_commit(const std::filesystem::path& folder, const std::string& revision) {
  if (const auto commit = find_commit(folder, revision)) return *commit;
  git(folder, {"rev-parse", "--git-dir"});
  throw results::InputError(fmt::format(
      "'{}' is not a revision of this repository (a shallow clone may need `git fetch`)",
      revision));
}

}  // namespace flopgate::run
