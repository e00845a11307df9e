#include "tools/run/sampler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "controls/controls.hpp"
#include "controls/cpu_model.hpp"
#include "tools/judge/controlled.hpp"
#include "tools/judge/counts.hpp"
#include "tools/judge/match.hpp"
#include "tools/judge/sequential.hpp"
#include "tools/results/cases.hpp"
#include "tools/results/error.hpp"
#include "tools/results/machine.hpp"
#include "tools/run/machine_controls.hpp"

namespace flopgate::run {
namespace {

using results::Case;
using results::Sample;
using results::Status;

// Both an argument's length and the size of std::regex's automaton are limited.
constexpr std::size_t kLongestFilter = 30000;

/// The best repetition that was not throttled, with the best time of each control.
Sample condense(const Case& reported, const judge::Metric& metric, const std::string& declared) {
  Sample best = std::ranges::min(reported.samples, {}, [&](const Sample& sample) {
    return std::pair(judge::is_throttled(sample),
                     metric.cost(reported, sample).value_or(std::numeric_limits<double>::max()));
  });
  for (auto& [name, value] : best.counters) {
    const bool count = name.starts_with("count:");
    if (!count && name != declared && !name.starts_with(judge::kControl)) continue;
    for (const Sample& sample : reported.samples) {
      const auto other = sample.counters.find(name);
      if (other == sample.counters.end()) continue;
      value = count ? std::max(value, other->second) : std::min(value, other->second);
    }
  }
  if (auto control = best.counters.extract(declared)) {
    control.key() = judge::kControl;
    best.counters.insert(std::move(control));
  }
  return best;
}

double timed_seconds(const Case& reported) {
  double seconds = 1e-6;
  for (const Sample& s : reported.samples) seconds += s.seconds * static_cast<double>(s.iterations);
  return seconds;
}

}  // namespace

Sampler::Sampler(Program program, judge::Policy policy, bool controlled)
    : program_(std::move(program)),
      policy_(std::move(policy)),
      controlled_(controlled),
      run_{.source = program_.label} {}

void Sampler::measure_matching(const std::string& filter) {
  Batch batch = run_batch(program_, filter);
  absorb(batch);
  if (!batch.accident) return;
  std::vector<std::string> names;
  if (batch.began && !batch.finished) names = list_cases(program_, filter);
  measure_names(survive(batch, std::move(names)));
}

void Sampler::measure(std::span<const std::string> keys) {
  std::vector<std::string> names;
  for (const std::string& key : keys) {
    const auto known = names_by_key_.find(key);
    if (known != names_by_key_.end())
      names.insert(names.end(), known->second.begin(), known->second.end());
  }
  measure_names(std::move(names));
}

void Sampler::survey(const std::string& filter) {
  const auto names = list_cases(program_, filter);
  for (const std::string& name : names) learn(name);
  // The library prints its context only when it has a case to run.
  if (!names.empty()) adopt_context(run_batch(program_, filter_for({names.data(), 1})).run.context);
}

std::vector<std::string> Sampler::names() const {
  std::vector<std::string> all;
  for (const auto& [key, names] : names_by_key_) all.insert(all.end(), names.begin(), names.end());
  return all;
}

void Sampler::learn(const std::string& name) {
  auto& known = names_by_key_[judge::case_key(name)];
  if (std::ranges::count(known, name) == 0) known.push_back(name);
}

double Sampler::seconds_of(const std::string& key) const {
  const auto found = seconds_by_key_.find(key);
  return found == seconds_by_key_.end() ? 0 : found->second;
}

void Sampler::measure_names(std::vector<std::string> names) {
  while (!names.empty()) {
    auto end = names.begin();
    for (std::size_t length = 0; end != names.end() && length < kLongestFilter; ++end) {
      length += end->size() + 1;
    }
    std::vector<std::string> part(names.begin(), end);
    names.erase(names.begin(), end);
    const std::string filter = filter_for(part);
    Batch batch = run_batch(program_, filter);
    absorb(batch);
    // Only the program knows the order in which it runs them.
    if (batch.began && !batch.finished && part.size() > 1) part = list_cases(program_, filter);
    const auto left = survive(batch, std::move(part));
    names.insert(names.end(), left.begin(), left.end());
  }
}

// Blames whatever accident the batch met, and returns the names that are still to run.
std::vector<std::string> Sampler::survive(const Batch& batch, std::vector<std::string> names) {
  std::multiset<std::string_view> reported;
  for (const Case& c : batch.run.cases) reported.insert(c.name);
  std::erase_if(names, [&](const std::string& name) { return !reported.extract(name).empty(); });
  if (batch.began && !batch.finished && !names.empty()) {
    const std::string culprit = names.front();
    fail(culprit, *batch.accident);
    std::erase(names, culprit);
    return names;
  }
  const bool explained = std::ranges::count(batch.run.cases, Status::failed, &Case::status) > 0;
  if (batch.accident && !explained) {
    fail(kWholeProgram,
         fmt::format("{} its cases, it {}", batch.began ? "after" : "before", *batch.accident));
  }
  // A case that ran before and is now absent would leave its pairs out of step.
  for (const std::string& name : names) {
    if (places_.contains({name, 0})) fail(name, "a later process did not report it");
  }
  return {};
}

void Sampler::absorb(Batch& batch) {
  if (batch.began && run_.context.empty()) adopt_context(batch.run.context);
  const std::string declared = results::context_value(run_.context, "flopgate_controls");
  std::map<std::string, double> machine_controls;
  double timed = 0;
  for (const Case& reported : batch.run.cases) timed += timed_seconds(reported);
  startup_seconds_ = batch.startup_seconds;

  for (Case& reported : batch.run.cases) {
    Case& entry = entry_for(reported);
    seconds_by_key_[judge::case_key(entry.name)] =
        batch.active_seconds * timed_seconds(reported) / timed;
    if (entry.status == Status::failed) continue;
    if (reported.status != Status::measured) {
      entry.status = reported.status;
      entry.message = reported.message;
      continue;
    }
    if (reported.clock != entry.clock) {
      results::switch_clock(entry.clock == "cpu_time" ? entry : reported);
    }
    const auto metric = judge::settings_for(policy_, run_, entry.name).metric;
    Sample& sample = entry.samples.emplace_back(condense(reported, metric, declared));
    sample.process = processes_;
    if (controlled_ && !judge::is_device_timed(entry) && !judge::has_counts(entry) &&
        !sample.counters.contains(judge::kControl)) {
      if (machine_controls.empty()) machine_controls = time_machine_controls(batch.cpu);
      sample.counters.insert(machine_controls.begin(), machine_controls.end());
    }
  }
  ++processes_;
}

void Sampler::adopt_context(const results::Context& context) {
  run_.context = context;
  run_.context.try_emplace("flopgate_format", "1");
  run_.context.try_emplace("flopgate_device_cpu", controls::cpu_model());
  if (controlled_) run_.context[judge::kControlVersionKey] = std::to_string(controls::kVersion);
  run_.context["flopgate_sampling"] =
      fmt::format("best of {} x {} s", program_.sampling.repetitions, program_.sampling.min_time);
  if (!program_.commit.empty()) run_.context["flopgate_commit"] = program_.commit;
}

Case& Sampler::entry_for(const Case& reported) {
  const auto [place, is_new] =
      places_.try_emplace({reported.name, reported.occurrence}, run_.cases.size());
  if (is_new) {
    run_.cases.push_back(reported);
    run_.cases.back().samples.clear();
    learn(reported.name);
  }
  return run_.cases[place->second];
}

void Sampler::fail(const std::string& name, const std::string& message) {
  Case& entry = entry_for({.name = name, .clock = "cpu_time"});
  entry.status = Status::failed;
  entry.message = message;
}

}  // namespace flopgate::run
