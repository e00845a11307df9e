#include "tools/report/standings_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "tools/report/words.hpp"

namespace flopgate::report {
namespace {

using results::Status;

Cell status_cell(const Measurement& m) {
  return m.status == Status::failed ? Cell{.text = "FAILED", .ink = Ink::red}
                                    : Cell{.text = "-", .ink = Ink::dim};
}

Cell ratio_cell(double ratio) {
  return {.text = format_factor(ratio), .ink = ratio < 0.995 ? Ink::yellow : Ink::green};
}

std::string whole_percent(double fraction) { return fmt::format("{:.0f}%", fraction * 100); }

Cell problem_cell(const Problem& p) { return {p.layout + ' ' + format_shape(p.shape)}; }

Cell speed_cell(const Family& family, const std::optional<Measurement>& m) {
  if (!m) return {};
  if (!m->seconds) return status_cell(*m);
  const std::optional<double> rate = m->counter(family.rate);
  return {rate ? format_number(*rate / 1e9) : format_seconds(*m->seconds)};
}

/// A row under the pivot, with a figure for each kernel; left out when no kernel has one.
void add_footer(Table& table, const Family& family, const std::string& label,
                const std::function<std::string(std::size_t)>& figure) {
  std::vector<Cell> row = {{.text = label, .ink = Ink::dim}};
  for (std::size_t i = 0; i < family.kernels.size(); ++i) row.push_back({figure(i)});
  if (std::any_of(row.begin() + 1, row.end(), [](const Cell& c) { return !c.text.empty(); })) {
    table.rows.push_back(std::move(row));
  }
}

std::optional<double> largest(const Family& family, std::size_t kernel, const std::string& key) {
  std::optional<double> most;
  for (const Problem& problem : family.problems) {
    if (problem.entries[kernel]) most = std::max(most, problem.entries[kernel]->counter(key));
  }
  return most;
}

void add_footers(Table& table, const Family& family, const std::vector<Limit>& limits) {
  std::vector<Score> scores(family.kernels.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    for (const Problem& p : family.problems) scores[i].add(family, p, p.ratio(i));
  }
  add_footer(table, family, "vs peer, geomean", [&](std::size_t i) {
    return scores[i].shapes > 0 ? format_factor(scores[i].geomean()) : "";
  });
  add_footer(table, family, "vs peer, worst", [&](std::size_t i) {
    return scores[i].shapes > 1 ? format_factor(scores[i].worst) : "";
  });
  // The file does not say which unit a kernel runs on, so each is set against every peak but
  // those that it clearly passes, and so cannot be using.
  constexpr double kClearlyPasses = 1.1;
  for (const Limit& limit : limits) {
    if (limit.is_bandwidth || !limit.bounds(family.name_of({}))) continue;
    add_footer(table, family, "best, of " + limit.label(), [&](std::size_t i) {
      const std::optional<double> best = largest(family, i, kFlops);
      return best && *best < kClearlyPasses * limit.rate ? whole_percent(*best / limit.rate) : "";
    });
  }
  add_footer(table, family, "worst error", [&](std::size_t i) {
    const std::optional<double> error = largest(family, i, kError);
    return error ? format_error(*error) : "";
  });
}

Table speed_table(const Family& family, const std::vector<Limit>& limits) {
  const char* unit = family.rate == kFlops ? ", GFLOP/s" : family.rate == kBytes ? ", GB/s" : "";
  Table table{family.title() + unit, {{"shape", Column::words}}};
  for (const Kernel& kernel : family.kernels) table.columns.push_back({kernel.name});
  table.columns.insert(table.columns.end(), {{"winner", Column::words}, {"vs peer"}, {"of limit"}});
  for (const Problem& problem : family.problems) {
    std::vector<Cell>& row = table.rows.emplace_back(1, problem_cell(problem));
    for (const auto& entry : problem.entries) row.push_back(speed_cell(family, entry));
    if (!problem.winner) continue;
    row[1 + *problem.winner].ink = Ink::bold;
    row.push_back({family.kernels[*problem.winner].name});
    const std::optional<double> ratio = problem.ratio(problem.winner);
    row.push_back(ratio ? ratio_cell(*ratio) : Cell{});
    if (problem.roof)
      row.push_back({whole_percent(problem.roof->fraction) + ' ' + problem.roof->limit});
  }
  add_footers(table, family, limits);
  return table;
}

Table counts_table(const Family& family) {
  std::set<std::string> keys;
  for (const Problem& problem : family.problems) {
    for (const auto& entry : problem.entries) {
      if (!entry) continue;
      for (const auto& count : entry->counts) keys.insert(count.first);
    }
  }
  Table table{family.title() + ", exact counts (not device timings)",
              {{"shape", Column::words}, {"kernel", Column::words}}};
  for (const std::string& key : keys) table.columns.push_back({key});
  table.columns.push_back({"error"});
  table.keys = 2;
  for (const Problem& problem : family.problems) {
    for (std::size_t i = 0; i < family.kernels.size(); ++i) {
      if (!problem.entries[i]) continue;
      const Measurement& m = *problem.entries[i];
      std::vector<Cell> row = {problem_cell(problem), {family.kernels[i].name}};
      for (const std::string& key : keys) {
        row.push_back(m.counts.contains(key) ? Cell{format_count(m.counts.at(key))}
                                             : status_cell(m));
      }
      if (const auto error = m.counter(kError)) row.push_back({format_error(*error)});
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

std::string counter_text(const std::string& key, double value) {
  if (key == kBytes) return format_rate(value, "B/s");
  if (key == kFlops) return format_rate(value, "FLOP/s");
  if (key == "items_per_second") return format_rate(value, "/s");
  return std::abs(value) < 1e9 ? format_count(value) : format_number(value);
}

}  // namespace

Table family_table(const Family& family, const std::vector<Limit>& limits) {
  return family.has_counts ? counts_table(family) : speed_table(family, limits);
}

Table limits_table(const Standings& standings) {
  Table table{"Measured limits", {{"limit", Column::words}, {"threads"}, {"rate"}}};
  for (const Limit& l : standings.limits) {
    table.rows.push_back({{fmt::format("{} {} {}", l.backend, l.unit, l.subject)},
                          {l.threads},
                          {format_rate(l.rate, l.is_bandwidth ? "B/s" : "FLOP/s")}});
  }
  return table;
}

Table summary_table(const Standings& standings) {
  Table table{"The best kernel of each shape against its best peer",
              {{"cases", Column::words},
               {"type", Column::words},
               {"layout", Column::words},
               {"shapes"},
               {"geomean"},
               {"worst"},
               {"worst shape", Column::words}}};
  for (const Summary& s : standings.summaries) {
    table.rows.push_back({{s.op + '/' + s.backend + (s.settings.empty() ? "" : " ") + s.settings},
                          {s.type},
                          {s.layout},
                          {std::to_string(s.score.shapes)},
                          ratio_cell(s.score.geomean()),
                          {format_factor(s.score.worst)},
                          {s.score.worst_at}});
  }
  return table;
}

Table others_table(const Standings& standings) {
  constexpr std::size_t kCountersShown = 3;
  std::set<std::string> clocks;
  std::map<std::string, std::size_t> uses;
  for (const std::size_t i : standings.others) {
    const Measurement& m = standings.cases[i];
    if (m.seconds) clocks.insert(m.clock);
    for (const auto& counter : m.counters) ++uses[counter.first];
    for (const auto& count : m.counts) ++uses[count.first];
  }
  // The rates that Google Benchmark defines come first, then the counters that most cases have.
  std::vector<std::string> keys;
  keys.reserve(uses.size());
  for (const auto& use : uses) keys.push_back(use.first);
  std::ranges::stable_sort(keys, std::greater{}, [&](const std::string& key) {
    return std::pair(key.ends_with("_per_second") || key == kFlops, uses[key]);
  });
  Table table{standings.families.empty() ? "Cases" : "Other cases",
              {{"name", Column::name},
               {clocks.size() == 1 ? *clocks.begin() : "time"},
               {"clock", Column::words},
               {"spread"},
               {"runs"}}};
  if (keys.size() > kCountersShown) {
    table.title +=
        fmt::format(", with {} of {} counters (CSV has all)", kCountersShown, keys.size());
    keys.resize(kCountersShown);
  }
  for (const std::string& key : keys) table.columns.push_back({key});
  for (const std::size_t i : standings.others) {
    const Measurement& m = standings.cases[i];
    std::vector<Cell> row = {{m.name},
                             m.seconds ? Cell{format_seconds(*m.seconds)} : status_cell(m),
                             {clocks.size() > 1 ? m.clock : ""},
                             {m.spread ? fmt::format("{:.1f}%", *m.spread * 100) : ""},
                             {m.repetitions > 1 ? std::to_string(m.repetitions) : ""}};
    for (const std::string& key : keys) {
      const std::optional<double> value = m.counter(key);
      row.push_back({value                    ? counter_text(key, *value)
                     : m.counts.contains(key) ? format_count(m.counts.at(key))
                                              : ""});
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table failures_table(const Standings& standings) {
  Table table{"Failed", {{"name", Column::name}, {"message", Column::words}}};
  for (const Measurement& m : standings.cases) {
    if (m.status == Status::failed) table.rows.push_back({{m.name}, {m.message}});
  }
  return table;
}

Table skips_table(const Standings& standings) {
  std::map<std::string, std::size_t> reasons;
  for (const Measurement& m : standings.cases) {
    if (m.status != Status::skipped) continue;
    const std::optional<CaseName> name = parse_case_name(m.name);
    ++reasons[(name ? name->kernel : m.name) + ": " + m.message];
  }
  Table table{"Skipped", {{"cases"}, {"reason", Column::words}}};
  for (const auto& [reason, count] : reasons)
    table.rows.push_back({{std::to_string(count)}, {reason}});
  return table;
}

}  // namespace flopgate::report
