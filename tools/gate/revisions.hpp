#pragma once
// Git revisions as programs to measure.

#include <filesystem>
#include <string>

#include "tools/gate/gate.hpp"
#include "tools/run/workshop.hpp"

namespace flopgate::gate {

/// Builds `commit` in `tree`, and gives `like` with its path, folder, commit and label filled in.
/// Throws run::BuildFailed.
run::Program build_program(const run::Workshop& workshop, const run::WorkTree& tree,
                           const std::string& commit, const std::string& label, run::Program like);

/// Finds the first commit after `good` at which a case that is slower at `bad` is slower, and sets
/// that commit against `good`. Commits that do not build, or give no answer, are stepped over.
Result bisect(const std::filesystem::path& project, const run::Recipe& recipe,
              const std::string& good, const std::string& bad, const run::Program& like,
              const judge::Policy& policy, const run::Plan& plan);

}  // namespace flopgate::gate
