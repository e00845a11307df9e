#include "tools/results/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

#include "common/names.hpp"
#include "tools/results/error.hpp"
#include "tools/results/text.hpp"

namespace flopgate::results {
namespace {

int small_count(std::int64_t value, int least) {
  return static_cast<int>(std::clamp<std::int64_t>(value, least, 1 << 24));
}

/// Files before 1.5 give the thread count only in the name.
int threads_of(const Row& row) {
  constexpr std::string_view kMark = "/threads:";
  const std::size_t at = row.run_name.rfind(kMark);
  if (row.threads >= 0 || at == std::string::npos) return small_count(row.threads, 1);
  return small_count(parse_number<int>(row.run_name.substr(at + kMark.size())).value_or(1), 1);
}

std::optional<double> units_per_second(std::string_view unit) {
  if (unit == "ns" || unit.empty()) return 1e9;
  if (unit == "us") return 1e6;
  if (unit == "ms") return 1e3;
  if (unit == "s") return 1;
  return std::nullopt;
}

void mark_aggregate(Row& row, std::size_t underscore) {
  row.run_type = "aggregate";
  row.run_name = row.name.substr(0, underscore);
  row.aggregate_name = row.name.substr(std::min(underscore, row.name.size() - 1) + 1);
}

/// Before 1.5 an aggregate differs from a case only by its suffix. A case may itself be called
/// "running_mean", so a suffix counts only where its stem was seen to be repeated.
void mark_aggregates_by_suffix(std::vector<Row>& rows) {
  std::unordered_map<std::string, int> seen;
  for (const Row& row : rows) ++seen[row.name];
  const auto repeated = [&](const std::string& stem) {
    const auto own = seen.find(stem);
    return (own != seen.end() && own->second > 1) ||
           (seen.contains(stem + "_stddev") &&
            (seen.contains(stem + "_mean") || seen.contains(stem + "_median")));
  };
  const Row* previous = nullptr;
  for (Row& row : rows) {
    const std::size_t underscore = row.name.rfind('_');
    const std::string stem = row.name.substr(0, underscore);
    const std::string suffix = row.name.substr(stem.size());
    const bool standard =
        suffix == "_mean" || suffix == "_median" || suffix == "_stddev" || suffix == "_cv";
    if (suffix == "_BigO" || (suffix == "_RMS" && seen.contains(stem + "_BigO")) ||
        (standard && repeated(stem) && !repeated(row.name))) {
      mark_aggregate(row, underscore);
    } else if (previous != nullptr && previous->run_type == "aggregate" &&
               row.name.starts_with(previous->run_name + '_') &&
               row.iterations == previous->iterations && !repeated(row.name)) {
      mark_aggregate(row, previous->run_name.size());  // a user's own statistic
    }
    previous = &row;
  }
}

void fail(Case& c, std::string message) {
  if (c.status == Status::failed) return;
  c.status = Status::failed;
  c.message = std::move(message);
}

}  // namespace

void CaseBuilder::add(Row row) {
  if (row.name.empty()) row.name = row.run_name;
  if (row.name.empty()) {
    throw InputError(fmt::format("{}: an entry of \"benchmarks\" has no name", source_));
  }
  if (row.run_type.empty()) {
    untyped_.push_back(std::move(row));
    return;
  }
  if (row.run_type == "aggregate" && (row.run_name.empty() || row.aggregate_name.empty())) {
    mark_aggregate(row, row.name.rfind('_'));
  }
  place(std::move(row));
}

CaseBuilder::Draft& CaseBuilder::draft_for(const Row& row) {
  const auto [entry, is_new] = latest_.try_emplace(
      fmt::format("{} {} {}", row.family, row.instance, row.run_name), drafts_.size());
  if (!is_new) {
    // Without a family_index, a name's second registration shows only as a fresh start.
    Draft& draft = drafts_[entry->second];
    bool restarted = false;
    if (row.run_type == "aggregate") {
      const auto own = draft.aggregates.find(small_count(row.process, 0));
      restarted = own != draft.aggregates.end() && own->second.contains(row.aggregate_name);
    } else if (row.repetition_index < 0) {
      restarted = draft.has_aggregates || (row.run_type.empty() && &draft != &drafts_.back());
    } else {
      restarted = row.repetition_index == 0 && draft.rows >= row.repetitions;
    }
    if (row.family >= 0 || !restarted) return draft;
    entry->second = drafts_.size();
  }
  const bool real = has_segment(row.run_name, kManualTime) ||
                    has_segment(row.run_name, kRealTime) || (row.real_time && !row.cpu_time);
  return drafts_.emplace_back(Draft{.result = {.name = row.run_name,
                                               .clock = real ? "real_time" : "cpu_time",
                                               .threads = threads_of(row)},
                                    .registration = {row.family, row.instance}});
}

std::optional<Sample> CaseBuilder::sample_of(Row& row, Case& owner) const {
  const bool real = owner.clock == "real_time";
  const std::optional<double> own = real ? row.real_time : row.cpu_time;
  const std::optional<double> other = real ? row.cpu_time : row.real_time;
  const std::optional<double> scale = units_per_second(row.time_unit);
  if (!own) {
    throw InputError(fmt::format("{}: '{}' has no {}: is this Google Benchmark's JSON?", source_,
                                 row.name, owner.clock));
  }
  if (!scale) {
    throw InputError(fmt::format("{}: '{}' has the time_unit '{}', not ns, us, ms or s", source_,
                                 row.name, row.time_unit));
  }
  const auto sound = [](double time) { return std::isfinite(time) && time >= 0; };
  // The CPU time of a case timed by the wall or a device means nothing, sound or not.
  const bool bad_other = other && !sound(*other);
  if (!sound(*own) || (bad_other && !real)) {
    if (row.aggregate_name != "stddev") fail(owner, "its time is negative or not a finite number");
    return std::nullopt;
  }
  Sample sample{.seconds = *own / *scale,
                .process = small_count(row.process, 0),
                .iterations = std::max<std::int64_t>(row.iterations, 0),
                .counters = std::move(row.counters)};
  if (other && !bad_other) sample.other_seconds = *other / *scale;
  return sample;
}

void CaseBuilder::place(Row row) {
  const bool aggregate = row.run_type == "aggregate";
  const std::string& kind = row.aggregate_name;
  if (aggregate && kind != "mean" && kind != "median" && kind != "stddev") return;
  if (!aggregate) row.run_name = row.name;
  Draft& draft = draft_for(row);
  Case& c = draft.result;
  if (c.label.empty()) c.label = std::move(row.label);
  draft.has_aggregates |= aggregate;
  draft.rows += aggregate ? 0 : 1;

  constexpr std::string_view kOldSkip = "skipped: ";
  if (row.status == Status::failed && row.message.starts_with(kOldSkip)) {
    row.status = Status::skipped;
    row.message.erase(0, kOldSkip.size());
  }
  if (row.status == Status::failed) {
    fail(c, row.message.empty() ? "the benchmark reported an error" : row.message);
  } else if (row.status == Status::skipped) {
    if (c.status == Status::measured) c.message = row.message;
    if (c.status == Status::measured) c.status = Status::skipped;
  } else if (std::optional<Sample> sample = sample_of(row, c)) {
    if (!aggregate) {
      c.samples.push_back(std::move(*sample));
    } else if (c.samples.empty() || c.samples.back().process != sample->process) {
      // From 1.5 an aggregate's "iterations" is its repetition count; before, that is unknown.
      const bool counted = row.repetitions >= 0;
      sample->repetitions = small_count(counted ? row.iterations : 2, 2);
      if (row.repetitions > 1 && (row.iterations < 2 || row.iterations > row.repetitions)) {
        sample->repetitions = small_count(row.repetitions, 2);
      }
      sample->iterations = 0;
      draft.aggregates[sample->process][kind] = std::move(*sample);
    }
  }
}

std::vector<Case> CaseBuilder::finish() {
  mark_aggregates_by_suffix(untyped_);
  for (Row& row : untyped_) place(std::move(row));

  // Random interleaving shuffles the rows, so the order of registration numbers a repeated name.
  std::vector<std::size_t> order(drafts_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return drafts_[i].registration; });
  std::vector<Case> cases;
  for (const std::size_t i : order) {
    Case& c = drafts_[i].result;
    for (auto& [process, kinds] : drafts_[i].aggregates) {
      const auto centre = kinds.find(kinds.contains("median") ? "median" : "mean");
      const auto own = [&](const Sample& s) { return s.process == process; };
      if (centre == kinds.end() || std::ranges::any_of(c.samples, own)) continue;
      if (kinds.contains("stddev")) centre->second.stddev = kinds["stddev"].seconds;
      c.samples.push_back(std::move(centre->second));
    }
    if (c.status == Status::measured && c.samples.empty()) continue;
    // A coarse CPU clock, or a case that only waits, reads zero.
    const auto unseen = [](const Sample& s) { return s.seconds == 0 && s.other_seconds > 0.0; };
    if (c.clock == "cpu_time" && std::ranges::any_of(c.samples, unseen)) switch_clock(c);
    cases.push_back(std::move(c));
  }
  number_occurrences(cases);
  return cases;
}

void number_occurrences(std::vector<Case>& cases) {
  std::unordered_map<std::string_view, int> seen;
  for (Case& c : cases) c.occurrence = seen[c.name]++;
}

bool switch_clock(Case& c) {
  if (!std::ranges::all_of(c.samples, [](auto& s) { return s.other_seconds.has_value(); })) {
    return false;
  }
  for (Sample& sample : c.samples) {
    if (sample.stddev && sample.seconds > 0)
      *sample.stddev *= *sample.other_seconds / sample.seconds;
    std::swap(sample.seconds, *sample.other_seconds);
  }
  c.clock = c.clock == "cpu_time" ? "real_time" : "cpu_time";
  return true;
}

}  // namespace flopgate::results
