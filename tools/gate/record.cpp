#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/gate/gate.hpp"
#include "tools/judge/controlled.hpp"
#include "tools/judge/counts.hpp"
#include "tools/judge/match.hpp"
#include "tools/judge/sequential.hpp"
#include "tools/report/words.hpp"
#include "tools/results/error.hpp"
#include "tools/store/baselines.hpp"

namespace flopgate::gate {
namespace {

using results::Case;
using results::Run;
using results::Status;

constexpr std::size_t kMost = 60;

// A baseline's error stays in every later check, so it is brought well under the threshold.
std::size_t processes_wanted(const Case& c, const judge::Settings& settings, int fixed,
                             const judge::Crowding& crowding) {
  if (c.status != Status::measured || judge::has_counts(c)) return 0;
  const std::size_t made = c.samples.size();
  const auto spoilt =
      static_cast<std::size_t>(std::ranges::count_if(c.samples, judge::is_throttled));
  const std::size_t usual = !settings.gated ? 3 : judge::is_device_timed(c) ? 5 : 27;
  const std::size_t least = fixed > 0 ? static_cast<std::size_t>(fixed) : usual;
  if (made - spoilt < least) return std::min(least + spoilt, 2 * least);
  if (fixed > 0 || !settings.gated) return 0;
  // A quieter day will need some processes that had a core to themselves.
  const auto crowded = static_cast<std::size_t>(
      std::ranges::count_if(c.samples, [&](auto& s) { return crowding.is_crowded(s); }));
  if (crowded > 0 && made - crowded < 9 && made < 2 * kMost) return 2 * kMost;
  const bool settled =
      made >= kMost || judge::baseline_error(c, settings.metric, crowding) < settings.threshold / 8;
  return settled ? 0 : *std::ranges::upper_bound(judge::kLooks, made);
}

judge::Verdict judge_against(const Run& old, const Run& fresh, const judge::Policy& policy) {
  return judge::judge(old, fresh, policy, judge::Mode::compare, judge::estimate_controlled);
}

bool has_gated_failure(const Run& run, const judge::Policy& policy) {
  return std::ranges::any_of(run.cases, [&](const Case& c) {
    return c.status == Status::failed && judge::settings_for(policy, run, c.name).gated;
  });
}

/// The cases worth storing, by device. A throttled sample stays only where there is no other.
std::map<std::string, Run> by_device(const Run& run, std::vector<std::string>& notes) {
  std::map<std::string, Run> parts;
  for (Case c : run.cases) {
    if (c.status != Status::measured) continue;
    if (std::ranges::all_of(c.samples, judge::is_throttled)) {
      notes.push_back(fmt::format("{} was throttled each time, so check cannot judge it.", c.name));
    } else {
      std::erase_if(c.samples, judge::is_throttled);
    }
    const std::string device = store::device_for(run.context, c);
    parts.try_emplace(device, Run{.context = run.context})
        .first->second.cases.push_back(std::move(c));
  }
  return parts;
}

}  // namespace

Result record(const run::Program& program, const judge::Policy& policy, const run::Plan& plan,
              const RecordOptions& options) {
  run::Sampler sampler(program, policy, true);
  run::Campaign campaign({&sampler}, plan);
  campaign.open();
  const Run& fresh = sampler.run();
  const store::Baselines baselines(options.baselines, program, fresh.context);
  std::set<std::string> left_alone;
  for (const std::string& device : store::devices_in(fresh.context)) {
    if (options.if_missing && std::filesystem::exists(baselines.path_for(device)))
      left_alone.insert(device);
  }

  campaign.pursue([&] {
    run::Wishes wishes;
    bool on_host = false;
    if (has_gated_failure(fresh, policy)) return wishes;
    const judge::Crowding crowding = judge::crowding_in(fresh);
    for (const Case& c : fresh.cases) {
      if (left_alone.contains(store::device_for(fresh.context, c))) continue;
      const auto wanted = processes_wanted(c, judge::settings_for(policy, fresh, c.name),
                                           options.processes, crowding);
      run::wish(wishes, c, std::min(wanted, c.samples.size() + 6));
      on_host |= wanted > c.samples.size() && !judge::is_device_timed(c);
    }
    // A small suite would be done within one burst of a neighbour's, and store that as its speed.
    if (on_host) campaign.rest(0.2);
    return wishes;
  });

  Result result{.base = {.source = "no baseline"}, .next = fresh};
  if (has_gated_failure(fresh, policy)) {
    result.verdict = judge_against(result.base, fresh, policy);
    result.verdict.reason += " Nothing was recorded.";
    return result;
  }
  std::vector<std::string> notes;
  std::vector<std::string> outcomes;
  auto parts = by_device(fresh, notes);
  if (parts.empty() && !campaign.is_part_of_more()) {
    throw results::InputError(fmt::format("{} measured no case{}: nothing was recorded",
                                          program.label,
                                          plan.filter.empty() ? "" : " that matches the filter"));
  }
  for (auto& [device, part] : parts) {
    const std::string path = std::filesystem::proximate(baselines.path_for(device)).string();
    if (left_alone.contains(device)) {
      outcomes.push_back(fmt::format("Kept {}.", path));
      std::erase_if(result.next.cases, [&, &model = device](const Case& c) {
        return store::device_for(fresh.context, c) == model;
      });
      continue;
    }
    outcomes.push_back(
        fmt::format("Recorded {} in {}.", report::counted(part.cases.size(), "case"), path));
    std::function<bool(const std::string&)> keeps;
    if (!plan.filter.empty() || !plan.shard.is_whole()) {
      keeps = [&](const std::string& name) { return !campaign.selects(name); };
    }
    Run replaced = baselines.store(device, std::move(part), keeps);
    if (!replaced.cases.empty()) result.base.source = "the old baseline";
    result.base.context.merge(replaced.context);
    std::ranges::move(replaced.cases, std::back_inserter(result.base.cases));
  }

  judge::Policy accepting = policy;
  accepting.accepted.clear();
  judge::Verdict& verdict = result.verdict = judge_against(result.base, result.next, accepting);
  for (judge::CaseVerdict& c : verdict.cases) {
    if (c.outcome == judge::Outcome::slower) c.accepted = "recorded as the new baseline";
    c.fails_gate = false;
  }
  verdict.overall = judge::Overall::pass;
  verdict.reason = fmt::format("{}", fmt::join(outcomes, " "));
  std::ranges::move(notes, std::back_inserter(verdict.notes));
  note_versions(result.base, fresh, verdict);
  return result;
}

}  // namespace flopgate::gate
