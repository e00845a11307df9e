#include "tools/gate/revisions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/judge/match.hpp"
#include "tools/report/escape.hpp"
#include "tools/run/git.hpp"

namespace flopgate::gate {
namespace {

using judge::CaseVerdict;
using judge::Outcome;

enum class Finding { fast, slow, unknown };

void tell(const std::string& text) { fmt::print(stderr, "{}\n", report::printable(text)); }

std::string title_of(const std::filesystem::path& project, const std::string& commit) {
  return run::git(project, {"log", "-1", "--no-show-signature", "--format=%H %s", commit});
}

bool is_blamed(const CaseVerdict& c) { return c.fails_gate && c.outcome == Outcome::slower; }

/// The cases that are slower at the bad end, and how to tell that a commit shares their slowdown.
struct Trail {
  std::vector<std::string> names;
  judge::Policy policy;

  Trail(const Result& ends, judge::Policy project_policy) : policy(std::move(project_policy)) {
    for (std::size_t i = 0; i < ends.next.cases.size(); ++i) {
      const CaseVerdict& c = ends.verdict.cases[i];
      if (!is_blamed(c)) continue;
      names.push_back(ends.next.cases[i].name);
      // A slowdown barely over the threshold is told from none at its midpoint.
      policy.rules.push_back({judge::Pattern(run::filter_for({&names.back(), 1})),
                              std::min(c.threshold, (c.ratio.value_or(2) - 1) / 2)});
    }
  }

  [[nodiscard]] Finding read(const judge::Verdict& verdict) const {
    if (std::ranges::any_of(verdict.cases, is_blamed)) return Finding::slow;
    const auto cleared = std::ranges::count_if(verdict.cases, [](const CaseVerdict& c) {
      return c.outcome == Outcome::same || c.outcome == Outcome::faster || c.accepted;
    });
    return cleared >= std::ssize(names) ? Finding::fast : Finding::unknown;
  }
};

/// The commits that may still be the first slow one, those that split them most evenly first.
std::vector<std::string> suspects(const std::filesystem::path& project, const std::string& slow,
                                  const std::vector<std::string>& fast) {
  std::vector<std::string> arguments = {"rev-list", "--bisect-all", slow, "--not"};
  arguments.insert(arguments.end(), fast.begin(), fast.end());
  auto commits = run::lines_of(run::git(project, arguments));
  for (std::string& line : commits) line.erase(std::min(line.find(' '), line.size()));
  return commits;
}

}  // namespace

run::Program build_program(const run::Workshop& workshop, const run::WorkTree& tree,
                           const std::string& commit, const std::string& label, run::Program like) {
  tell(fmt::format("Building {}", label));
  try {
    like.folder = workshop.build(tree, commit);
  } catch (const run::BuildFailed& failure) {
    throw run::BuildFailed(fmt::format("{} does not build: {}", label, failure.what()));
  }
  like.path = like.folder / workshop.recipe().product;
  like.commit = commit;
  like.label = label;
  return like;
}

Result bisect(const std::filesystem::path& project, const run::Recipe& recipe,
              const std::string& good, const std::string& bad, const run::Program& like,
              const judge::Policy& policy, const run::Plan& plan) {
  std::vector<std::string> fast = {run::require_commit(project, good)};
  std::string slow = run::require_commit(project, bad);
  if (fast[0] == slow || !run::try_git(project, {"merge-base", "--is-ancestor", fast[0], slow})) {
    throw results::InputError(fmt::format("GOOD ({}) must be an ancestor of BAD ({})", good, bad));
  }
  // Every probe is built in one tree, so that it recompiles only what its commits changed.
  const run::Workshop workshop(project, recipe);
  const run::WorkTree base_tree = workshop.reserve(fast[0]);
  const run::WorkTree probe_tree = workshop.reserve(slow);
  const run::Program base = build_program(workshop, base_tree, fast[0], good, like);
  Result blamed = ab(base, build_program(workshop, probe_tree, slow, bad, like), policy, plan);
  const Trail trail(blamed, policy);
  if (trail.names.empty()) {
    blamed.verdict.notes.push_back(
        fmt::format("No case is shown to be slower at {}: nothing to bisect.", bad));
    return blamed;
  }

  run::Plan narrow = plan;
  constexpr std::size_t kMostNamed = 200;
  if (trail.names.size() <= kMostNamed) narrow.filter = run::filter_for(trail.names);
  std::map<std::string, std::string> stepped_over;
  std::vector<std::string> left;
  while (true) {
    left = suspects(project, slow, fast);
    const auto probe = std::ranges::find_if(left, [&](const std::string& commit) {
      return commit != slow && !stepped_over.contains(commit);
    });
    if (probe == left.end()) break;
    const std::string label = probe->substr(0, 12);
    Result result;
    Finding finding = Finding::unknown;
    try {
      result =
          ab(base, build_program(workshop, probe_tree, *probe, label, like), trail.policy, narrow);
      finding = trail.read(result.verdict);
    } catch (const results::InputError& error) {
      const std::string_view why = error.what();
      result.verdict.reason = why.substr(0, why.find('\n'));
    }
    tell(fmt::format("{} is {}", label,
                     finding == Finding::slow   ? "slow"
                     : finding == Finding::fast ? "fast"
                                                : "stepped over"));
    if (finding == Finding::unknown) stepped_over[*probe] = result.verdict.reason;
    if (finding == Finding::fast) fast.push_back(*probe);
    if (finding != Finding::slow) continue;
    slow = *probe;
    blamed = std::move(result);
  }

  judge::Verdict& verdict = blamed.verdict;
  verdict.new_source = slow;
  verdict.reason = fmt::format("The first slow commit is {}", title_of(project, slow));
  if (left.size() > 1) {
    verdict.reason += fmt::format(
        ", or one of {} before it that could not be judged (see the notes).", left.size() - 1);
  }
  for (const std::string& commit : left) {
    if (commit == slow) continue;
    verdict.notes.push_back(
        fmt::format("It may be {}: {}", title_of(project, commit), stepped_over[commit]));
  }
  if (std::ranges::count_if(verdict.cases, is_blamed) < std::ssize(trail.names)) {
    verdict.notes.push_back(
        fmt::format("Other cases slowed later: bisect from {} to find those.", slow.substr(0, 12)));
  }
  return blamed;
}

}  // namespace flopgate::gate
