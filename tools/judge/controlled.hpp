#pragma once
// The estimator of `check`. The two sides were measured on different days, so each sample is
// divided by the time of a frozen control that ran beside it.

#include <string_view>

#include "tools/judge/judge.hpp"

namespace flopgate::judge {

/// The counter of the control that a benchmark runs itself. Further controls add ":<kind>".
inline constexpr std::string_view kControl = "control_seconds";

/// The context key of runs whose host cases all carry controls.
inline constexpr const char* kControlVersionKey = "flopgate_control_version";

bool share_controls(const results::Run& base, const results::Run& next);

/// How closely a case's samples fix its cost, as the standard error of its logarithm.
double baseline_error(const results::Case& measured, const Metric& metric);

std::vector<Estimate> estimate_controlled(std::span<const Matched> cases, double alpha);

}  // namespace flopgate::judge
