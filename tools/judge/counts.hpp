#pragma once
// Counters named "count:<what>" hold on every machine, so they are judged exactly.

#include "tools/judge/verdict.hpp"
#include "tools/results/run.hpp"

namespace flopgate::judge {

bool has_counts(const results::Case& measured);

/// Any count that grew makes the case slower, whatever the threshold; the worst one is its metric.
void judge_counts(const results::Case& base, const results::Case& next, CaseVerdict& verdict);

}  // namespace flopgate::judge
