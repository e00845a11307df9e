#include "tools/store/loosening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tools/judge/controlled.hpp"
#include "tools/report/words.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/read.hpp"
#include "tools/run/git.hpp"

namespace flopgate::store {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;
using report::format_percent;

std::string describe(const judge::Metric& metric) {
  return fmt::format("metric {} ({} is better)", metric.name.empty() ? "time" : metric.name,
                     metric.higher_is_better ? "higher" : "lower");
}

Lines settings_of(const Project& project) {
  const judge::Policy& policy = project.policy;
  Lines lines = {fmt::format("threshold {}", format_percent(policy.threshold)),
                 describe(policy.metric), fmt::format("baselines in {}", project.baselines)};
  if (!project.build.empty()) lines.push_back(fmt::format("build command `{}`", project.build));
  if (!project.bench.empty()) lines.push_back(fmt::format("bench {}", project.bench));
  for (const judge::Rule& rule : policy.rules) {
    Lines parts;
    if (rule.threshold)
      parts.push_back(fmt::format("threshold {}", format_percent(*rule.threshold)));
    if (rule.metric) parts.push_back(describe(*rule.metric));
    if (rule.gated) parts.emplace_back(*rule.gated ? "gated" : "not gated");
    lines.push_back(fmt::format("rule for '{}': {}", rule.pattern.text(), fmt::join(parts, ", ")));
  }
  for (const judge::Acceptance& accepted : policy.accepted) {
    lines.push_back(fmt::format("acceptance of {} up to {}: {}", accepted.name,
                                accepted.up_to ? format_percent(*accepted.up_to) : "any slowdown",
                                accepted.reason));
  }
  return lines;
}

Lines setting_changes(const Lines& before, const Lines& after) {
  Lines changes;
  for (const std::string& line : after) {
    if (std::ranges::count(before, line) == 0) changes.push_back(fmt::format("added {}", line));
  }
  for (const std::string& line : before) {
    if (std::ranges::count(after, line) == 0) changes.push_back(fmt::format("removed {}", line));
  }
  if (changes.empty() && before != after) changes.emplace_back("the rules are in another order");
  return changes;
}

// How much more the new file lets pass: an upper bound also grows when the samples get noisier.
std::string baseline_change(const results::Run& before, const results::Run& after,
                            const judge::Policy& policy) {
  auto cases =
      judge::judge(before, after, policy, judge::Mode::check, judge::estimate_controlled).cases;
  Lines loosened;
  std::ranges::stable_sort(cases, std::greater(), [](auto& c) { return c.ratio.value_or(1e9); });
  for (const judge::CaseVerdict& c : cases) {
    if (!c.gated) continue;
    if (c.fails_gate && !c.ratio) {
      loosened.push_back(fmt::format("{} {}", c.name, c.detail.empty() ? "is gone" : c.detail));
    } else if (c.outcome == judge::Outcome::slower || c.outcome == judge::Outcome::inconclusive) {
      loosened.push_back(fmt::format("{} {}{}", c.name,
                                     c.ratio ? report::format_change(*c.ratio) : "",
                                     c.outcome == judge::Outcome::slower ? "" : " (uncertain)"));
    }
  }
  if (loosened.empty()) return "changed, with no case looser beyond its threshold";
  const std::size_t count = loosened.size();
  loosened.resize(std::min<std::size_t>(count, 5));
  return fmt::format("looser in {}: {}{}", report::counted(count, "case"),
                     fmt::join(loosened, "; "), count > loosened.size() ? "; ..." : "");
}

std::string file_change(const std::string& before, const std::string& after, const fs::path& file,
                        double threshold) try {
  return baseline_change(results::parse_run(before, file), results::parse_run(after, file),
                         judge::Policy{.threshold = threshold});
} catch (const results::InputError& error) {
  return fmt::format("changed, and cannot be compared ({})", error.what());
}

/// The files under `folder`, then or now, relative to `root`. A folder outside the repository has
/// no history to differ from.
std::set<fs::path> files_under(const fs::path& root, const fs::path& folder,
                               const std::string& commit) {
  const fs::path relative = fs::absolute(folder).lexically_normal().lexically_relative(root);
  const auto listed = run::try_git(root, {"ls-tree", "-rz", "--name-only", commit, "--", relative});
  std::set<fs::path> files;
  if (!listed) return files;
  for (const std::string& name : run::lines_of(*listed, '\0')) files.insert(name);
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (!entry.is_regular_file()) continue;
    files.insert((relative / entry.path().lexically_relative(folder)).lexically_normal());
  }
  return files;
}

}  // namespace

std::vector<judge::GateChange> gate_changes(const Project& project, const fs::path& baselines,
                                            const std::string& revision) {
  const fs::path root = project.root();
  const std::string commit = run::require_commit(root, revision);
  const auto earlier = [&](const fs::path& relative) {
    return run::try_git(root,
                        {"cat-file", "blob", fmt::format("{}:./{}", commit, relative.string())});
  };

  std::vector<judge::GateChange> changes;
  const std::string name = project.file.filename();
  // Read afresh: a threshold given on the command line is no change to the file.
  const Project now = fs::exists(project.file) ? load_project(project.file) : Project{};
  // A raised threshold must not hide a raised baseline.
  double threshold = project.policy.threshold;
  try {
    const auto text = earlier(name);
    const Project then = text ? parse_project(*text, name) : Project{};
    threshold = std::min(threshold, then.policy.threshold);
    for (const auto& what : setting_changes(settings_of(then), settings_of(now)))
      changes.push_back({name, what});
  } catch (const results::InputError& error) {
    changes.push_back({name, fmt::format("changed from an unreadable one ({})", error.what())});
  }

  const fs::path workflows = fs::path(run::git(root, {"rev-parse", "--show-toplevel"})) / ".github";
  for (const fs::path& folder : {baselines, workflows}) {
    for (const fs::path& file : files_under(root, folder, commit)) {
      if (folder == baselines && file.extension() != ".json") continue;
      const auto before = earlier(file);
      if (!before || !fs::is_regular_file(root / file)) {
        changes.push_back({file, before ? "deleted" : "added"});
        continue;
      }
      const std::string after = results::read_file(root / file);
      if (after == *before || after == *before + '\n') continue;
      changes.push_back(
          {file, folder == workflows ? "changed" : file_change(*before, after, file, threshold)});
    }
  }
  return changes;
}

}  // namespace flopgate::store
