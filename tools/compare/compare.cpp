#include "tools/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "tools/compare/unpaired.hpp"
#include "tools/judge/controlled.hpp"
#include "tools/judge/judge.hpp"
#include "tools/judge/match.hpp"
#include "tools/judge/paired.hpp"
#include "tools/results/cases.hpp"
#include "tools/results/machine.hpp"
#include "tools/results/merge.hpp"
#include "tools/results/threads.hpp"

namespace flopgate::compare {
namespace {

using results::Case;
using results::Run;
using results::Status;

void select(Side& side, const Options& options, const judge::Pattern* family) {
  for (Run& run : side.runs) {
    std::erase_if(run.cases, [&](const Case& c) {
      return !options.filter.matches(c.name) || (family != nullptr && !family->matches(c.name));
    });
    if (family == nullptr) continue;
    const std::string both =
        fmt::format("[{} vs. {}]", options.families->base.text(), options.families->next.text());
    for (Case& c : run.cases) c.name = family->replaced(c.name, both);
    results::number_occurrences(run.cases);
  }
}

void align_thread_times(Side& base, Side& next, std::vector<std::string>& notes) {
  const auto undivided = [](const Run& run) { return !results::divides_time_by_threads(run); };
  if (std::ranges::none_of(base.runs, undivided) && std::ranges::none_of(next.runs, undivided)) {
    return;
  }
  bool changed = false;
  for (Side* side : {&base, &next}) {
    for (Run& run : side->runs) changed |= results::undivide_thread_times(run);
  }
  if (!changed) return;
  notes.emplace_back(
      "Google Benchmark before 1.9.0 divided real time by the thread count: those runs' threaded "
      "cases are multiplied back.");
}

/// Where a side has measured a case both on the new side's machine and elsewhere, drops the rest.
/// In the base, an earlier failure likewise gives way to the runs that measured the case.
void keep_comparable(Side& side,
                     const std::unordered_map<std::string, const results::Context*>& home,
                     bool drop_failures, std::vector<std::string>& notes) {
  if (side.runs.size() < 2) return;
  const auto foreign = [&](const Run& run, const Case& c) {
    const auto found = home.find(judge::case_key(c.name));
    return found != home.end() &&
           results::machine_difference(context_of(run, c), *found->second, c.name);
  };
  std::unordered_set<std::string> measured_here;
  for (const Run& run : side.runs) {
    for (const Case& c : run.cases) {
      if (c.status == Status::measured && !foreign(run, c)) measured_here.insert(unique_name(c));
    }
  }
  std::set<std::string> left_out;
  for (Run& run : side.runs) {
    std::erase_if(run.cases, [&](const Case& c) {
      if (c.status != Status::measured && !drop_failures) return false;
      if (!measured_here.contains(unique_name(c))) return false;
      if (!foreign(run, c)) return c.status != Status::measured;
      left_out.insert(run.source);
      return true;
    });
  }
  if (left_out.empty()) return;
  notes.push_back(fmt::format("Left out {} of the {} runs in {}, such as {}: another machine.",
                              left_out.size(), side.runs.size(), side.source, *left_out.begin()));
}

void keep_comparable(Side& base, Side& next, std::vector<std::string>& notes) {
  if (base.runs.size() < 2 && next.runs.size() < 2) return;
  std::unordered_map<std::string, const results::Context*> home;
  std::set<std::shared_ptr<const results::Context>> keep_alive;
  for (const Run& run : next.runs) {
    for (const Case& c : run.cases) {
      home[judge::case_key(c.name)] = &context_of(run, c);
      keep_alive.insert(c.context);
    }
  }
  keep_comparable(base, home, true, notes);
  keep_comparable(next, home, false, notes);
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
  align_thread_times(base_side, next_side, notes);
  select(base_side, options, options.families ? &options.families->base : nullptr);
  select(next_side, options, options.families ? &options.families->next : nullptr);
  if (!options.allow_different_machine) keep_comparable(base_side, next_side, notes);
  Run base = results::merge_runs(std::move(base_side.runs), base_side.source);
  Run next = results::merge_runs(std::move(next_side.runs), next_side.source);
  align_clocks(base, next);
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
                                      : estimate_unpaired(cases, alpha, Sides::versions);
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
