#include "tools/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/compare/sides.hpp"
#include "tools/compare/unpaired.hpp"
#include "tools/judge/controlled.hpp"
#include "tools/judge/counts.hpp"
#include "tools/judge/judge.hpp"
#include "tools/judge/match.hpp"
#include "tools/judge/paired.hpp"
#include "tools/results/cases.hpp"
#include "tools/results/machine.hpp"
#include "tools/results/merge.hpp"

namespace flopgate::compare {
namespace {

using results::Case;
using results::Run;

/// Takes out the cases that the filter does not select.
Run set_aside(Run& run, const judge::Pattern& filter) {
  const auto rest = std::ranges::stable_partition(
      run.cases, [&](const Case& c) { return filter.matches(c.name); });
  Run aside{.cases = {std::make_move_iterator(rest.begin()), std::make_move_iterator(rest.end())}};
  run.cases.erase(rest.begin(), rest.end());
  return aside;
}

/// Cases that are not judged still show how noisy the machine was.
std::vector<judge::Estimate> estimate_among(std::span<const judge::Matched> cases, double alpha,
                                            const Run& base_aside, const Run& next_aside) {
  std::vector<judge::Matched> all(cases.begin(), cases.end());
  for (const auto [from, to] : judge::match_cases(base_aside, next_aside)) {
    if (from != nullptr && to != nullptr && !judge::has_counts(*to)) all.push_back({from, to});
  }
  std::vector<judge::Estimate> estimates = estimate_unpaired(all, alpha);
  estimates.resize(cases.size());
  return estimates;
}

/// A case that had to fall back on real time on one side is judged on it on both.
void align_clocks(Run& base, Run& next) {
  for (const auto [from, to] : judge::match_cases(base, next)) {
    if (from == nullptr || to == nullptr || from->clock == to->clock) continue;
    results::switch_clock(from->clock == "cpu_time" ? base.cases[from - base.cases.data()]
                                                    : next.cases[to - next.cases.data()]);
  }
}

void note_conditions(const Run& base, const Run& next, std::vector<std::string>& notes) {
  const auto note = [&](const char* key, std::string_view value, std::string_view text) {
    const bool in_base = results::context_value(base.context, key) == value;
    const bool in_next = results::context_value(next.context, key) == value;
    if (!in_base && !in_next) return;
    const char* where = !in_next ? "the base side" : in_base ? "both sides" : "the new side";
    notes.push_back(fmt::format(fmt::runtime(text), where));
  };
  note("library_build_type", "debug",
       "Google Benchmark itself is a debug build on {}, as Debian's package is. That says nothing "
       "of the code under test.");
  note("cpu_scaling_enabled", "true", "CPU frequency scaling was on for {}, which adds noise.");
}

}  // namespace

Comparison compare(Side base_side, Side next_side, const Options& options) {
  std::vector<std::string> notes;
  prepare_sides(base_side, next_side, options, notes);
  Run base = results::merge_runs(std::move(base_side.runs), base_side.source);
  Run next = results::merge_runs(std::move(next_side.runs), next_side.source);
  align_clocks(base, next);
  const judge::Pattern filter = options.families ? judge::Pattern() : options.filter;
  const Run base_aside = set_aside(base, filter);
  const Run next_aside = set_aside(next, filter);
  note_conditions(base, next, notes);

  // Samples that ab or check saved are judged as those commands judge them.
  const bool paired = !options.families && judge::are_paired(base, next);
  const bool controlled = options.checks_baseline || judge::share_controls(base, next);
  const judge::Mode mode = options.checks_baseline ? judge::Mode::check
                           : paired                ? judge::Mode::ab
                                                   : judge::Mode::compare;
  std::optional<std::string> other_machine;
  const auto estimator = [&](std::span<const judge::Matched> cases, double alpha) {
    auto estimates = options.families ? estimate_unpaired(cases, alpha, Sides::families)
                     : paired         ? judge::estimate_paired(cases, alpha)
                     : controlled     ? judge::estimate_controlled(cases, alpha)
                                      : estimate_among(cases, alpha, base_aside, next_aside);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const auto difference = results::machine_difference(
          context_of(base, *cases[i].base), context_of(next, *cases[i].next), cases[i].next->name);
      if (!difference) continue;
      if (!other_machine) other_machine = difference;
      if (options.allow_different_machine) continue;
      estimates[i] = {.ratio = estimates[i].ratio, .detail = "measured on another machine"};
    }
    return estimates;
  };
  judge::Verdict verdict = judge::judge(base, next, options.policy, mode, estimator);

  if (other_machine) {
    const std::string what =
        fmt::format("The sides ran on different machines: {}.", *other_machine);
    if (options.allow_different_machine || verdict.overall == judge::Overall::fail) {
      notes.push_back(what);
    } else {
      verdict.overall = judge::Overall::cannot_judge;
      verdict.reason = what +
                       " Measure both on one with `flopgate ab`, or pass "
                       "--allow-different-machine.";
    }
  }
  verdict.notes.insert(verdict.notes.end(), notes.begin(), notes.end());
  return {std::move(verdict), std::move(next)};
}

}  // namespace flopgate::compare
