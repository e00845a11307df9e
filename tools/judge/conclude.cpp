// From the cases' outcomes to the verdict on the whole suite.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/judge/judge.hpp"

namespace flopgate::judge {
namespace {

bool is_doubtful(const CaseVerdict& c) {
  return c.gated && c.outcome == Outcome::inconclusive && !c.accepted;
}

std::string_view next_step(Mode mode) {
  switch (mode) {
    case Mode::compare:
      return "These files cannot settle it: measure both sides with `flopgate ab`.";
    case Mode::check:
      return "Raise --budget, record a baseline with more --processes on a quieter machine, or "
             "measure both sides with `flopgate ab`.";
    default:
      return "Raise --budget, or spend it on fewer cases with --filter.";
  }
}

std::string failures(const std::vector<CaseVerdict>& cases) {
  std::vector<std::string> parts;
  const auto tell = [&](Outcome outcome, std::string_view one, std::string_view many) {
    const auto count =
        std::ranges::count_if(cases, [&](auto& c) { return c.fails_gate && c.outcome == outcome; });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
  };
  tell(Outcome::slower, "case is slower", "cases are slower");
  tell(Outcome::failed, "case is wrong or crashed", "cases are wrong or crashed");
  tell(Outcome::skipped, "case that ran before is skipped", "cases that ran before are skipped");
  tell(Outcome::removed, "baseline case did not run", "baseline cases did not run");
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::optional<double> geomean(const std::vector<CaseVerdict>& cases) {
  double sum = 0;
  int count = 0;
  for (const auto& c : cases) {
    if (!c.gated || !c.ratio) continue;
    sum += std::log(*c.ratio);
    ++count;
  }
  return count > 0 ? std::optional(std::exp(sum / count)) : std::nullopt;
}

}  // namespace

bool was_compared(const CaseVerdict& c) {
  return c.outcome == Outcome::slower || c.outcome == Outcome::faster ||
         c.outcome == Outcome::same || c.outcome == Outcome::inconclusive;
}

void conclude(Verdict& verdict, Mode mode) {
  const auto& cases = verdict.cases;
  verdict.geomean = geomean(cases);
  const auto compared =
      std::ranges::count_if(cases, [](auto& c) { return c.gated && was_compared(c); });
  const auto doubtful = std::ranges::count_if(cases, is_doubtful);
  const auto suspect = std::ranges::find_if(cases, [](const CaseVerdict& c) {
    return is_doubtful(c) && c.ratio && *c.ratio > 1 + 3 * c.threshold;
  });

  verdict.overall = Overall::cannot_judge;
  if (const auto failed = failures(cases); !failed.empty()) {
    verdict.overall = Overall::fail;
    verdict.reason = failed + ".";
  } else if (compared == 0) {
    verdict.reason = "No gated case was measured on both sides.";
  } else if (suspect != cases.end()) {
    verdict.reason = fmt::format("{} looks {:.0f}% slower, but that is not proven. {}",
                                 suspect->name, 100 * (*suspect->ratio - 1), next_step(mode));
  } else if (2 * doubtful > compared) {
    verdict.reason =
        fmt::format("{} of {} cases are inconclusive. {}", doubtful, compared, next_step(mode));
  } else {
    verdict.overall = Overall::pass;
    verdict.reason = doubtful == 0 ? ""
                                   : fmt::format("{} of {} cases are inconclusive. {}", doubtful,
                                                 compared, next_step(mode));
  }
}

int exit_code(const Verdict& verdict) {
  return verdict.overall == Overall::pass ? 0 : verdict.overall == Overall::fail ? 1 : 3;
}

}  // namespace flopgate::judge
