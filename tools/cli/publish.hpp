#pragma once
// How every command that judges hands over its verdict.

#include "tools/cli/command.hpp"
#include "tools/judge/verdict.hpp"
#include "tools/results/run.hpp"

namespace flopgate::cli {

/// Writes the report and whatever --publish asks for; returns the exit code. `judged` is the new
/// side, whose kernels HTML also sets against their peers.
int publish(const Shared& shared, const judge::Verdict& verdict,
            const results::Run* judged = nullptr);

/// For a command that stopped short of a verdict. Under --publish, the last run's report, which
/// may say PASS, must not stay up as if it were this one's.
void publish_error(const Shared& shared, const std::string& message);

}  // namespace flopgate::cli
