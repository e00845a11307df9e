#pragma once
// The commands that measure, apart from their command lines.

#include <filesystem>

#include "tools/judge/policy.hpp"
#include "tools/judge/verdict.hpp"
#include "tools/run/campaign.hpp"

namespace flopgate::gate {

/// A verdict and the samples behind it.
struct Result {
  judge::Verdict verdict;
  results::Run base;
  results::Run next;
};

/// Measures two programs in pairs until each case is decided.
Result ab(const run::Program& base, const run::Program& next, const judge::Policy& policy,
          const run::Plan& plan);

struct CheckOptions {
  std::filesystem::path baselines;
  bool allow_different_machine = false;
  /// Leaves out the devices that have no baseline, which otherwise prevent a pass.
  bool only_recorded = false;
};

/// Measures a program against this machine's baselines until each case is decided.
Result check(const run::Program& program, const judge::Policy& policy, const run::Plan& plan,
             const CheckOptions& options);

struct RecordOptions {
  std::filesystem::path baselines;
  /// For each timed case; 0 for as many as its noise calls for.
  int processes = 0;
  /// Leaves alone the devices that have a baseline.
  bool if_missing = false;
};

/// Stores this machine's baselines, unless a gated case fails. The verdict sets the new ones
/// against those they replace, with every slowdown accepted.
Result record(const run::Program& program, const judge::Policy& policy, const run::Plan& plan,
              const RecordOptions& options);

/// Lets a shard pass that was left without a case to judge.
void excuse_idle_shard(const run::Campaign& campaign, judge::Verdict& verdict);

/// Notes each compiler, driver or peer whose version differs between the runs.
void note_versions(const results::Run& base, const results::Run& next, judge::Verdict& verdict);

}  // namespace flopgate::gate
