#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/compare/compare.hpp"
#include "tools/gate/gate.hpp"
#include "tools/judge/controlled.hpp"
#include "tools/judge/counts.hpp"
#include "tools/judge/match.hpp"
#include "tools/judge/sequential.hpp"
#include "tools/report/words.hpp"
#include "tools/results/machine.hpp"
#include "tools/store/baselines.hpp"

namespace flopgate::gate {
namespace {

using results::Case;
using results::context_value;
using results::Run;

/// The stored cases that apply here, and why the other devices have none.
struct Applicable {
  std::vector<Run> files;
  std::map<std::string, std::string> obstacles;
};

std::string obstacle_in(const Run& stored, const results::Context& here,
                        const CheckOptions& options) {
  if (stored.context.contains(judge::kControlVersionKey) &&
      !judge::share_controls(stored, {.context = here})) {
    return fmt::format("{} was recorded with other controls. Run `flopgate record`.",
                       stored.source);
  }
  if (stored.cases.empty() || context_value(stored.context, "flopgate_device") == store::kAnyDevice)
    return "";
  const auto difference = results::machine_difference(stored.context, here, stored.cases[0].name);
  if (!difference || options.allow_different_machine) return "";
  return fmt::format(
      "{} is from another machine: {}. Run `flopgate record`, or pass "
      "--allow-different-machine.",
      stored.source, *difference);
}

Applicable find_applicable(const store::Baselines& baselines, const results::Context& here,
                           const std::vector<std::string>& names, const judge::Pattern& filter,
                           const CheckOptions& options) {
  Applicable found;
  for (const std::string& device : store::devices_in(here)) {
    auto stored = baselines.find(device, names, filter);
    if (!stored && device != store::kAnyDevice && options.allow_different_machine) {
      std::vector<std::string> own;
      std::ranges::copy_if(names, std::back_inserter(own), [&](const std::string& name) {
        return store::device_for(here, {.name = name}) == device;
      });
      stored = baselines.find_elsewhere(own, filter);
    }
    const std::string obstacle =
        stored ? obstacle_in(*stored, here, options)
               : fmt::format("There is no baseline {}. Run `flopgate record`.",
                             std::filesystem::proximate(baselines.path_for(device)).string());
    if (!obstacle.empty()) {
      found.obstacles[device] = obstacle;
    } else if (!stored->cases.empty()) {
      found.files.push_back(std::move(*stored));
    }
  }
  return found;
}

Run join(const std::vector<Run>& files, const run::Campaign& campaign) {
  Run base;
  for (const Run& file : files) {
    base.source += (base.source.empty() ? "" : ", ") + file.source;
    const auto context = std::make_shared<const results::Context>(file.context);
    base.context.insert(context->begin(), context->end());
    for (const Case& c : file.cases) {
      if (campaign.selects(c.name)) base.cases.emplace_back(c).context = context;
    }
  }
  if (files.empty()) base.source = "no baseline";
  return base;
}

// A device without a baseline was not judged, and the others must not pass for it.
void weigh_obstacles(const Applicable& found, const CheckOptions& options, Result& result) {
  std::set<std::string> unjudged;
  for (std::size_t i = 0; i < result.next.cases.size(); ++i) {
    const auto obstacle =
        found.obstacles.find(store::device_for(result.next.context, result.next.cases[i]));
    const judge::CaseVerdict& c = result.verdict.cases[i];
    if (c.gated && c.outcome == judge::Outcome::added && obstacle != found.obstacles.end()) {
      unjudged.insert(obstacle->second);
    }
  }
  judge::Verdict& verdict = result.verdict;
  if (unjudged.empty()) return;
  if (verdict.overall == judge::Overall::fail ||
      (options.only_recorded && !result.base.cases.empty())) {
    verdict.notes.insert(verdict.notes.end(), unjudged.begin(), unjudged.end());
  } else {
    verdict.overall = judge::Overall::cannot_judge;
    verdict.reason = fmt::format("{}", fmt::join(unjudged, " "));
  }
}

// New processes cannot shrink the baseline's share of an interval. A case that looks unchanged, and
// that the remaining share could not clear either, is not worth more of them.
void drop_futile(const judge::Verdict& verdict, const Run& next, run::Wishes& wishes) {
  for (std::size_t i = 0; i < next.cases.size(); ++i) {
    const judge::CaseVerdict& c = verdict.cases[i];
    const auto made = static_cast<double>(c.new_samples.size());
    if (made < 12 || !c.high || c.ratio > 1 + c.threshold) continue;
    const double share = std::sqrt(made / (made + static_cast<double>(c.base_samples.size())));
    if (made >= 60 || *c.ratio * std::pow(*c.high / *c.ratio, share) > 1 + c.threshold) {
      wishes.erase(judge::case_key(next.cases[i].name));
    }
  }
}

/// Asks for a few more processes of each host case that would keep the suite from passing.
run::Wishes host_suspects(const judge::Verdict& verdict, const Run& next) {
  run::Wishes wishes;
  for (std::size_t i = 0; i < next.cases.size(); ++i) {
    const judge::CaseVerdict& c = verdict.cases[i];
    const bool suspect = c.gated && !c.accepted && c.ratio > 1 + c.threshold;
    if (suspect && !judge::is_device_timed(next.cases[i]) && !judge::has_counts(next.cases[i])) {
      run::wish(wishes, next.cases[i], next.cases[i].samples.size() + 4);
    }
  }
  return wishes;
}

void prompt_for_baseline(judge::Verdict& verdict) {
  const auto faster = std::ranges::count_if(
      verdict.cases, [](auto& c) { return c.gated && c.outcome == judge::Outcome::faster; });
  if (faster == 0) return;
  verdict.notes.push_back(fmt::format(
      "The baseline is stale for {}. Run `flopgate record`: until then, losing that gain again "
      "would pass.",
      report::counted(faster, "faster case")));
}

}  // namespace

Result check(const run::Program& program, const judge::Policy& policy, const run::Plan& plan,
             const CheckOptions& options) {
  // The baseline's processes give the noise, so two new ones can already decide.
  constexpr std::size_t kFewestProcesses = 2;

  run::Sampler sampler(program, policy, true);
  run::Campaign campaign({&sampler}, plan);
  Applicable found;
  campaign.open([&](const results::Context& here, const std::vector<std::string>& names) {
    std::vector<std::string> stored;
    if (here.empty()) return stored;
    found = find_applicable(store::Baselines(options.baselines, program, here), here, names,
                            judge::Pattern(plan.filter), options);
    for (const Run& file : found.files) {
      for (const Case& c : file.cases) stored.push_back(c.name);
    }
    return stored;
  });

  Result result{.base = join(found.files, campaign)};
  const auto judge_now = [&] {
    // A baseline from another machine has been refused or allowed by now.
    const compare::Options how{
        .policy = policy, .allow_different_machine = true, .checks_baseline = true};
    return compare::compare({result.base.source, {result.base}}, {program.label, {sampler.run()}},
                            how)
        .verdict;
  };
  int visits = 0;
  campaign.pursue([&] {
    const judge::Verdict verdict = judge_now();
    run::Wishes wishes =
        run::wishes_of(verdict, sampler.run(), kFewestProcesses, judge::kMostCheckProcesses);
    if (verdict.overall != judge::Overall::cannot_judge)
      drop_futile(verdict, sampler.run(), wishes);
    if (!wishes.empty()) return wishes;
    // A neighbour's burst can outlast a dozen short processes, so suspects are visited again later.
    wishes = host_suspects(verdict, sampler.run());
    return !wishes.empty() && ++visits <= 3 && campaign.rest(0.7) ? wishes : run::Wishes();
  });

  result.verdict = judge_now();
  result.next = sampler.run();
  for (const Run& file : found.files) note_versions(file, result.next, result.verdict);
  excuse_idle_shard(campaign, result.verdict);
  weigh_obstacles(found, options, result);
  prompt_for_baseline(result.verdict);
  return result;
}

}  // namespace flopgate::gate
