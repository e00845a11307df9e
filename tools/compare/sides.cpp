#include "tools/compare/sides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "tools/judge/match.hpp"
#include "tools/results/cases.hpp"
#include "tools/results/machine.hpp"
#include "tools/results/threads.hpp"

namespace flopgate::compare {
namespace {

using results::Case;
using results::Run;
using results::Status;

void select_family(Side& side, const judge::Pattern& family, const Options& options) {
  const std::string both =
      fmt::format("[{} vs. {}]", options.families->base.text(), options.families->next.text());
  for (Run& run : side.runs) {
    std::erase_if(run.cases, [&](const Case& c) {
      return !options.filter.matches(c.name) || !family.matches(c.name);
    });
    for (Case& c : run.cases) c.name = family.replaced(c.name, both);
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

}  // namespace

void prepare_sides(Side& base, Side& next, const Options& options,
                   std::vector<std::string>& notes) {
  align_thread_times(base, next, notes);
  if (options.families) {
    select_family(base, options.families->base, options);
    select_family(next, options.families->next, options);
  }
  if (!options.allow_different_machine) keep_comparable(base, next, notes);
}

}  // namespace flopgate::compare
