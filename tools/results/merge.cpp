#include "tools/results/merge.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "tools/results/cases.hpp"

namespace flopgate::results {
namespace {

int severity(Status status) {
  return status == Status::failed ? 2 : status == Status::measured ? 1 : 0;
}

void absorb(Case& into, Case from) {
  if (from.status == Status::measured) into.context = from.context;
  if (severity(from.status) > severity(into.status)) {
    into.status = from.status;
    into.message = std::move(from.message);
  }
  if (into.samples.empty()) into.clock = from.clock;
  if (into.clock != from.clock && !from.samples.empty()) {
    switch_clock(into.clock == "cpu_time" ? into : from);
  }
  std::ranges::move(from.samples, std::back_inserter(into.samples));
}

}  // namespace

Run merge_runs(std::vector<Run> runs, const std::string& source) {
  if (runs.size() == 1) {
    runs.front().source = source;
    return std::move(runs.front());
  }
  Run merged{.source = source};
  std::unordered_map<std::string, std::size_t> places;
  const auto shard = [](const Run& run) { return context_value(run.context, "flopgate_shard"); };
  const bool one_shard =
      std::ranges::all_of(runs, [&](const Run& run) { return shard(run) == shard(runs.front()); });
  int first_process = 0;
  for (Run& run : runs) {
    for (const auto& [key, value] : run.context) merged.context[key] = value;
    std::ranges::move(run.notes, std::back_inserter(merged.notes));
    const auto context = std::make_shared<const Context>(std::move(run.context));
    std::map<int, int> processes;
    for (const Case& c : run.cases) {
      for (const Sample& sample : c.samples) processes[sample.process];
    }
    for (auto& [old, renumbered] : processes) renumbered = first_process++;
    for (Case& c : run.cases) {
      for (Sample& sample : c.samples) sample.process = processes[sample.process];
      if (!c.context) c.context = context;
      const auto [place, is_new] =
          places.try_emplace(std::to_string(c.occurrence) + ' ' + c.name, merged.cases.size());
      if (is_new) {
        merged.cases.push_back(std::move(c));
      } else {
        absorb(merged.cases[place->second], std::move(c));
      }
    }
    run = {};
  }
  if (!one_shard) merged.context.erase("flopgate_shard");
  return merged;
}

}  // namespace flopgate::results
