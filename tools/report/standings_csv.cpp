// Each sheet is one rectangle with a fixed unit in every column and numbers in full.

#include <algorithm>
#include <set>

#include "tools/report/standings_tables.hpp"

namespace flopgate::report {
namespace {

Cell number(std::optional<double> value) { return {.number = value}; }

Table with_columns(const std::vector<std::string>& titles) {
  Table table;
  for (const std::string& title : titles) table.columns.push_back({title});
  return table;
}

/// What the kernel columns of a row hold: a rate in billions, the time, or one exact count.
std::set<std::string> units_of(const Family& family, const Problem& problem) {
  std::set<std::string> units;
  for (const auto& entry : problem.entries) {
    if (!entry) continue;
    for (const auto& count : entry->counts) units.insert("count:" + count.first);
  }
  if (units.empty() && !family.has_counts) {
    units.insert(family.rate == kFlops ? "GFLOP/s" : family.rate == kBytes ? "GB/s" : "seconds");
  }
  return units.empty() ? std::set<std::string>{""} : units;
}

Cell value_cell(const Family& family, const Measurement& m, const std::string& unit) {
  if (m.status != results::Status::measured) return {m.status_name()};
  if (family.has_counts) {
    const auto count = m.counts.find(unit.substr(unit.find(':') + 1));
    return count == m.counts.end() ? Cell{} : number(count->second);
  }
  if (family.rate.empty()) return number(m.seconds);
  const std::optional<double> rate = m.counter(family.rate);
  return rate ? number(*rate / 1e9) : Cell{};
}

std::vector<Cell> shape_row(const Family& family, const Problem& problem, const std::string& unit,
                            const std::vector<std::string>& kernels) {
  std::vector<Cell> row = {
      {family.op}, {family.backend}, {family.type}, {problem.layout}, {family.settings}};
  for (const std::int64_t size : problem.shape) row.push_back(number(static_cast<double>(size)));
  row.push_back({unit});
  const std::size_t values = row.size();
  row.resize(values + kernels.size());
  for (const auto best : {problem.winner, problem.peer}) {
    row.push_back({best ? family.kernels[*best].name : ""});
  }
  row.push_back(number(problem.ratio(problem.winner)));
  row.push_back({problem.roof ? problem.roof->limit : ""});
  row.push_back(problem.roof ? number(problem.roof->fraction) : Cell{});
  const std::size_t errors = row.size();
  row.resize(errors + kernels.size());
  for (std::size_t i = 0; i < family.kernels.size(); ++i) {
    if (!problem.entries[i]) continue;
    const auto column = static_cast<std::size_t>(
        std::ranges::find(kernels, family.kernels[i].name) - kernels.begin());
    row[values + column] = value_cell(family, *problem.entries[i], unit);
    row[errors + column] = number(problem.entries[i]->counter(kError));
  }
  return row;
}

Table shapes_sheet(const Standings& standings) {
  std::vector<std::string> kernels;
  for (const bool peers : {false, true}) {
    for (const Family& family : standings.families) {
      for (const Kernel& k : family.kernels) {
        if (k.is_peer == peers && std::ranges::count(kernels, k.name) == 0)
          kernels.push_back(k.name);
      }
    }
  }
  std::vector<std::string> titles = {"op", "backend", "type", "layout", "settings",
                                     "m",  "n",       "k",    "unit"};
  titles.insert(titles.end(), kernels.begin(), kernels.end());
  titles.insert(titles.end(), {"winner", "best_peer", "ratio", "limit", "share_of_limit"});
  for (const std::string& kernel : kernels) titles.push_back(kernel + "_error");
  Table table = with_columns(titles);
  for (const Family& family : standings.families) {
    for (const Problem& problem : family.problems) {
      for (const std::string& unit : units_of(family, problem)) {
        table.rows.push_back(shape_row(family, problem, unit, kernels));
      }
    }
  }
  return table;
}

Table summary_sheet(const Standings& standings) {
  Table table = with_columns(
      {"op", "backend", "type", "layout", "settings", "shapes", "geomean", "worst", "worst_shape"});
  for (const Summary& s : standings.summaries) {
    table.rows.push_back({{s.op},
                          {s.backend},
                          {s.type},
                          {s.layout},
                          {s.settings},
                          number(static_cast<double>(s.score.shapes)),
                          number(s.score.geomean()),
                          number(s.score.worst),
                          {s.score.worst_at}});
  }
  return table;
}

Table cases_sheet(const Standings& standings) {
  std::set<std::string> counters;
  std::set<std::string> counts;
  for (const Measurement& m : standings.cases) {
    for (const auto& counter : m.counters) counters.insert(counter.first);
    for (const auto& count : m.counts) counts.insert(count.first);
  }
  Table table =
      with_columns({"name", "status", "seconds", "clock", "spread", "repetitions", "message"});
  for (const std::string& key : counters) table.columns.push_back({key});
  for (const std::string& key : counts) table.columns.push_back({"count:" + key});
  for (const Measurement& m : standings.cases) {
    std::vector<Cell> row = {{m.name},         {m.status_name()},     number(m.seconds), {m.clock},
                             number(m.spread), number(m.repetitions), {m.message}};
    for (const std::string& key : counters) row.push_back(number(m.counter(key)));
    for (const std::string& key : counts) {
      row.push_back(m.counts.contains(key) ? number(m.counts.at(key)) : Cell{});
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

std::string standings_csv(const Standings& standings, Sheet sheet) {
  if (sheet == Sheet::automatic) sheet = standings.families.empty() ? Sheet::cases : Sheet::shapes;
  return table_csv(sheet == Sheet::shapes    ? shapes_sheet(standings)
                   : sheet == Sheet::summary ? summary_sheet(standings)
                                             : cases_sheet(standings));
}

}  // namespace flopgate::report
