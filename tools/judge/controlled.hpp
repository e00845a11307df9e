#pragma once
// The estimator of `check`. The two sides were measured on different days, so each sample is
// taken relative to the frozen controls that ran beside it.

#include "tools/judge/crowding.hpp"
#include "tools/judge/judge.hpp"

namespace flopgate::judge {

/// The counter of the control that a benchmark runs itself. Further controls add ":<kind>".
inline constexpr const char* kControl = "control_seconds";
inline constexpr const char* kChainControl = "control_seconds:chain";
inline constexpr const char* kIssueControl = "control_seconds:issue";

/// The context key of runs whose host cases all carry controls.
inline constexpr const char* kControlVersionKey = "flopgate_control_version";

/// Beyond this many new processes it is the baseline's own error that keeps a case undecided.
inline constexpr std::size_t kMostCheckProcesses = 200;

bool share_controls(const results::Run& base, const results::Run& next);

/// How closely a case's samples fix its cost, as the standard error of its logarithm.
double baseline_error(const results::Case& measured, const Metric& metric,
                      const Crowding& crowding);

std::vector<Estimate> estimate_controlled(std::span<const Matched> cases, double alpha);

}  // namespace flopgate::judge
