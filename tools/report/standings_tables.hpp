#pragma once
// A run's standings as tables: rounded ones for people, and whole ones for spreadsheets.

#include <string>
#include <vector>

#include "tools/report/standings.hpp"
#include "tools/report/table.hpp"

namespace flopgate::report {

/// A row for each problem and a column for each kernel, or the exact counts of emulated cases.
Table family_table(const Family& family, const std::vector<Limit>& limits);
Table limits_table(const Standings& standings);
Table summary_table(const Standings& standings);
/// The cases in no family, with their times and counters.
Table others_table(const Standings& standings);
/// The cases that failed; or each reason for a skip, with the number of cases that gave it.
Table failures_table(const Standings& standings);
Table skips_table(const Standings& standings);

enum class Sheet { automatic, shapes, summary, cases };

/// `automatic` is `shapes` if the run has any family, else `cases`.
std::string standings_csv(const Standings& standings, Sheet sheet);

}  // namespace flopgate::report
