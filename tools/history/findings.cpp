#include "tools/history/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tools/report/words.hpp"

namespace flopgate::history {

const char* Finding::kind() const {
  return std::array{"step", "creep", "unconfirmed"}.at(change.kind);
}

std::vector<Finding> findings_of(const Series& series) {
  std::vector<Finding> findings;
  findings.reserve(series.trend.changes.size());
  for (const Change& c : series.trend.changes) {
    findings.push_back({&series, c, series.runs[c.at], series.runs[c.from], series.runs[c.to]});
  }
  return findings;
}

std::vector<Finding> findings_of(const History& history) {
  std::vector<Finding> all;
  for (const Series& series : history.series) {
    std::ranges::copy(findings_of(series), std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, [](const Finding& f) {
    return std::tuple(!f.series->is_worse(f.change), !f.series->gated,
                      -std::abs(std::log(std::abs(f.change.ratio()))));
  });
  return all;
}

std::string range_of(const History& history, const Finding& finding) {
  const Stamp& from = history.runs[finding.from];
  const Stamp& to = history.runs[finding.to];
  if (!to.commit.empty() && from.commit == to.commit) return to.label() + " (same commit)";
  return from.label() + ".." + to.label();
}

std::string headline(const History& history) {
  std::size_t slower = 0, faster = 0, unconfirmed = 0;
  for (const Series& series : history.series) {
    const auto has = [&](bool worse) {
      return std::ranges::any_of(series.trend.changes, [&](const Change& change) {
        return change.kind != Change::jump && series.is_worse(change) == worse;
      });
    };
    if (!series.trend.changes.empty()) ++(has(true) ? slower : has(false) ? faster : unconfirmed);
  }
  const std::size_t steady = history.series.size() - slower - faster - unconfirmed;
  std::string text;
  for (const auto& [count, word] : {std::pair{slower, "slowed"},
                                    {faster, "sped up"},
                                    {unconfirmed, "unconfirmed"},
                                    {steady, "with no change found"}}) {
    if (count == 0) continue;
    text += text.empty() ? fmt::format("{} {}", report::counted(count, "case"), word)
                         : fmt::format(", {} {}", count, word);
  }
  return text;
}

std::string method(const History& history) {
  return fmt::format("{} in order of {}, threshold {}{}",
                     report::counted(history.runs.size(), "run"), name_of(history.ordered_by),
                     report::format_percent(history.threshold),
                     history.runs.size() < 6 ? "; a step takes 6 runs to show" : "");
}

const char* name_of(Order order) {
  return order == Order::commit ? "commit" : order == Order::date ? "date" : "name";
}

bool slower_within(const History& history, std::size_t runs) {
  return std::ranges::any_of(findings_of(history), [&](const Finding& f) {
    return f.series->gated && f.series->is_worse(f.change) && f.change.kind != Change::jump &&
           f.at + runs >= history.runs.size();
  });
}

}  // namespace flopgate::history
