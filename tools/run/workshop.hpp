#pragma once
// Builds revisions in work trees under the user's cache folder. Each is a repository of its own
// that borrows the user's objects, so the user's repository never learns of it.

#include <filesystem>
#include <string>

#include "tools/results/error.hpp"
#include "tools/run/descriptor.hpp"

namespace flopgate::run {

struct BuildFailed : results::InputError {
  using InputError::InputError;
};

struct Recipe {
  /// A shell command.
  std::string command;
  /// The program that it makes. Both are relative to the project's folder.
  std::filesystem::path product;
};

/// A cached work tree, held against other runs for as long as this lives.
struct WorkTree {
  std::filesystem::path folder;
  Descriptor lock;
};

class Workshop {
 public:
  /// `project` is a folder in a git repository.
  Workshop(const std::filesystem::path& project, Recipe recipe);

  /// A commit of the working tree as it stands, untracked files included and ignored ones not. It
  /// is stored in the cache alone.
  [[nodiscard]] std::string snapshot() const;
  /// A free work tree: one that has built this commit, else a new one, else the longest unused.
  [[nodiscard]] WorkTree reserve(const std::string& commit) const;
  /// Gives the project's folder inside the tree. Throws BuildFailed.
  std::filesystem::path build(const WorkTree& tree, const std::string& commit) const;
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }

 private:
  void check_out(const std::filesystem::path& source, const std::string& commit) const;
  [[nodiscard]] std::string stamp(const std::string& commit) const;

  Recipe recipe_;
  std::filesystem::path top_;
  std::filesystem::path prefix_;
  std::filesystem::path objects_;
  std::filesystem::path cache_;
};

}  // namespace flopgate::run
