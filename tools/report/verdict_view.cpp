#include "tools/report/verdict_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "tools/report/words.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::report {
namespace {

using judge::CaseVerdict;
using judge::Outcome;

enum Place {
  kSlower,
  kFailed,
  kMissing,
  kAccepted,
  kInconclusive,
  kFaster,
  kUngated,
  kAdded,
  kRemoved,
  kSkipped,
  kFolded
};

Place place_of(const CaseVerdict& c) {
  if (c.outcome == Outcome::failed) return kFailed;
  if (c.fails_gate) return c.outcome == Outcome::slower ? kSlower : kMissing;
  switch (c.outcome) {
    case Outcome::slower:
      return c.accepted ? kAccepted : c.gated ? kSlower : kUngated;
    case Outcome::faster:
      return c.gated ? kFaster : kUngated;
    case Outcome::inconclusive:
      return c.gated ? kInconclusive : kFolded;
    case Outcome::added:
      return kAdded;
    case Outcome::removed:
      return kRemoved;
    case Outcome::skipped:
      return kSkipped;
    default:
      return kFolded;
  }
}

double urgency(const CaseVerdict& c) {
  if (!c.ratio || std::isnan(*c.ratio)) return c.outcome == Outcome::slower ? HUGE_VAL : 0;
  return c.outcome == Outcome::faster ? 1 / *c.ratio : *c.ratio;
}

bool on_counter(const CaseVerdict& c) {
  return !c.metric.empty() && c.metric != "real_time" && c.metric != "cpu_time";
}

std::string side(const CaseVerdict& c, std::optional<double> seconds,
                 const std::vector<double>& samples) {
  if (!on_counter(c)) return seconds ? format_seconds(*seconds) : "";
  return samples.empty() ? "" : format_count(stats::median(samples));
}

void append(std::string& text, std::string_view separator, std::string_view more) {
  if (!text.empty() && !more.empty()) text += separator;
  text += more;
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  static constexpr std::array kNames = {"slower", "faster",  "same",   "inconclusive",
                                        "added",  "removed", "failed", "skipped"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(judge::Overall overall) {
  return std::array{"pass", "fail", "cannot_judge"}.at(static_cast<std::size_t>(overall));
}

std::string_view title_of(judge::Overall overall) {
  return std::array{"PASS", "FAIL", "CANNOT JUDGE"}.at(static_cast<std::size_t>(overall));
}

std::string tally(const judge::Verdict& verdict) {
  std::map<Outcome, std::size_t> counts;
  std::size_t accepted = 0;
  std::size_t ungated = 0;
  for (const CaseVerdict& c : verdict.cases) {
    const Place place = place_of(c);
    if (place == kAccepted) {
      ++accepted;
    } else {
      ++(!c.gated && (place == kUngated || place == kFolded) ? ungated : counts[c.outcome]);
    }
  }
  std::string out;
  for (const Outcome outcome :
       {Outcome::slower, Outcome::failed, Outcome::inconclusive, Outcome::faster, Outcome::same,
        Outcome::added, Outcome::removed, Outcome::skipped}) {
    const std::size_t count = counts[outcome];
    if (count > 0) append(out, ", ", fmt::format("{} {}", count, name_of(outcome)));
  }
  if (accepted > 0) append(out, ", ", counted(accepted, "accepted slowdown"));
  if (ungated > 0) append(out, ", ", fmt::format("{} not gated", ungated));
  if (out.empty()) out = "no cases";
  if (!verdict.gate_changes.empty()) out += "; the gate itself changed";
  return out;
}

std::string method(const judge::Verdict& verdict) {
  std::set<std::string> metrics;
  for (const CaseVerdict& c : verdict.cases) {
    if (c.ratio && !c.metric.empty())
      metrics.insert(c.metric.starts_with("count:") ? "exact counts" : c.metric);
  }
  std::string out = "Threshold " + format_percent(verdict.threshold);
  if (verdict.geomean) out += "; geometric mean " + format_change(*verdict.geomean);
  if (!metrics.empty()) out += fmt::format("; judged on {}", fmt::join(metrics, ", "));
  return out + ".";
}

std::vector<std::size_t> by_urgency(const judge::Verdict& verdict) {
  std::vector<std::size_t> order(verdict.cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const CaseVerdict& c = verdict.cases[i];
    return std::tuple(place_of(c), !c.gated && !c.fails_gate, -urgency(c));
  });
  return order;
}

std::vector<Section> sections(const judge::Verdict& verdict) {
  std::vector<Section> all = {{"Slower", Ink::red},
                              {"Failed", Ink::red},
                              {"No longer run", Ink::red},
                              {"Accepted slowdowns", Ink::yellow},
                              {"Inconclusive", Ink::yellow},
                              {"Faster", Ink::green},
                              {"Changed, but not gated", Ink::bold},
                              {"Added", Ink::bold},
                              {"Removed", Ink::bold},
                              {"Skipped", Ink::bold}};
  for (const std::size_t i : by_urgency(verdict)) {
    const CaseVerdict& c = verdict.cases[i];
    const Place place = place_of(c);
    if (place == kFolded) continue;
    all[place].cases.push_back(&c);
    all[place].blocking |= c.fails_gate;
  }
  std::erase_if(all, [](const Section& section) { return section.cases.empty(); });
  return all;
}

Figures figures(const CaseVerdict& c, double suite_threshold) {
  Figures out{.base = side(c, c.base_seconds, c.base_samples),
              .now = side(c, c.new_seconds, c.new_samples)};
  if (c.ratio) out.change = format_change(*c.ratio);
  if (c.low && c.high && *c.low < *c.high && std::isfinite(*c.high)) {
    out.interval = format_change(*c.low) + " to " + format_change(*c.high);
  }
  if (on_counter(c) && c.detail.find(c.metric) == std::string::npos) out.remark = c.metric;
  if (c.ratio && c.threshold != suite_threshold && !c.metric.starts_with("count:")) {
    append(out.remark, "; ", "threshold " + format_percent(c.threshold));
  }
  if (c.accepted) append(out.remark, "; ", "accepted: " + *c.accepted);
  append(out.remark, "; ", c.detail);
  return out;
}

std::string sentence(const Figures& figures) {
  std::string out = figures.base;
  append(out, " -> ", figures.now);
  if (!figures.interval.empty()) append(out, " ", "(" + figures.interval + ")");
  append(out, "; ", figures.remark);
  return out;
}

std::string describe(const CaseVerdict& c, double suite_threshold) {
  const Figures words = figures(c, suite_threshold);
  std::string out(name_of(c.outcome));
  append(out, ", ", words.change);
  append(out, ": ", sentence(words));
  return out;
}

}  // namespace flopgate::report
