#pragma once
// A change must not loosen its own gate unseen.

#include <filesystem>
#include <string>
#include <vector>

#include "tools/judge/verdict.hpp"
#include "tools/store/project.hpp"

namespace flopgate::store {

/// Each way in which the project file, the baselines and the workflows differ from `revision`'s.
std::vector<judge::GateChange> gate_changes(const Project& project,
                                            const std::filesystem::path& baselines,
                                            const std::string& revision);

}  // namespace flopgate::store
