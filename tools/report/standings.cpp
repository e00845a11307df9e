#include "tools/report/standings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "common/names.hpp"

namespace flopgate::report {
namespace {

struct Entry {
  CaseName name;
  Measurement measurement;
};

/// Values in the order in which their keys first came: the file's order is the suite's.
template <class Key, class Value>
struct InOrder {
  std::map<Key, std::size_t> places;
  std::vector<Value> values;

  Value& at(const Key& key, Value fresh = {}) {
    const auto [place, is_new] = places.try_emplace(key, values.size());
    if (is_new) values.push_back(std::move(fresh));
    return values[place->second];
  }
};

double time_of(const Problem& problem, std::optional<std::size_t> kernel) {
  return kernel && problem.entries[*kernel] ? problem.entries[*kernel]->seconds.value_or(0) : 0;
}

void choose_winners(Problem& problem, const Family& family, const Limits& limits) {
  for (std::size_t i = 0; i < family.kernels.size(); ++i) {
    std::optional<std::size_t>& best = family.kernels[i].is_peer ? problem.peer : problem.winner;
    const double seconds = time_of(problem, i);
    if (seconds > 0 && (!best || seconds < time_of(problem, best))) best = i;
  }
  if (!problem.winner) return;
  problem.roof = limits.roof(family.name_of(problem), *problem.entries[*problem.winner]);
}

Family pivot(std::vector<Entry> entries, const results::Run& run, const Limits& limits) {
  const CaseName& first = entries.front().name;
  Family family{first.op, first.backend, first.type, first.settings};
  const auto column_of = [&](const Entry& entry) {
    return static_cast<std::size_t>(
        std::ranges::find(family.kernels, entry.name.kernel, &Kernel::name) -
        family.kernels.begin());
  };
  for (const Entry& entry : entries) {
    const std::string& kernel = entry.name.kernel;
    if (column_of(entry) == family.kernels.size()) {
      family.kernels.push_back({kernel, run.context.contains(kPeerKey + kernel)});
    }
    family.has_counts |= !entry.measurement.counts.empty();
    // A reduction adds once for each element that it reads: its speed is its bandwidth.
    for (const char* rate : {kFlops, kBytes}) {
      const bool preferred = (rate == std::string_view(kBytes)) == (family.op == "reduce");
      if (entry.measurement.counter(rate) && (preferred || family.rate.empty())) family.rate = rate;
    }
  }
  std::ranges::stable_sort(family.kernels, {}, &Kernel::is_peer);

  InOrder<std::string, InOrder<Shape, Problem>> layouts;
  for (Entry& entry : entries) {
    const CaseName& name = entry.name;
    Problem& problem = layouts.at(name.layout).at(name.shape, {name.layout, name.shape});
    problem.entries.resize(family.kernels.size());
    problem.entries[column_of(entry)] = std::move(entry.measurement);
  }
  for (auto& layout : layouts.values) {
    for (Problem& problem : layout.values) {
      choose_winners(problem, family, limits);
      family.problems.push_back(std::move(problem));
    }
  }
  return family;
}

std::vector<Summary> summarise(const std::vector<Family>& families) {
  InOrder<std::tuple<std::string, std::string, std::string>, std::vector<const Family*>> kinds;
  for (const Family& f : families) kinds.at({f.op, f.backend, f.settings}).push_back(&f);
  std::vector<Summary> out;
  for (const std::vector<const Family*>& kind : kinds.values) {
    const Summary blank{kind[0]->op, kind[0]->backend, kind[0]->settings, "all", "all"};
    Summary all_types = blank;
    std::size_t types = 0;
    for (const Family* family : kind) {
      Summary all_layouts = blank;
      all_layouts.type = family->type;
      InOrder<std::string, Summary> layouts;
      for (const Problem& problem : family->problems) {
        const std::optional<double> ratio = problem.ratio(problem.winner);
        if (!ratio) continue;
        Summary& own = layouts.at(problem.layout, {blank.op, blank.backend, blank.settings,
                                                   family->type, problem.layout});
        for (Summary* s : {&own, &all_layouts, &all_types}) s->score.add(*family, problem, ratio);
      }
      out.insert(out.end(), layouts.values.begin(), layouts.values.end());
      if (layouts.values.size() > 1) out.push_back(all_layouts);
      if (!layouts.values.empty()) ++types;
    }
    if (types > 1) out.push_back(all_types);
  }
  return out;
}

std::vector<std::pair<std::string, std::string>> facts_of(const results::Run& run) {
  std::vector<std::pair<std::string, std::string>> facts;
  for (const std::string_view prefix : {"flopgate_device_", kPeerKey}) {
    for (const auto& [key, value] : run.context) {
      if (key.starts_with(prefix) && value != "any")
        facts.emplace_back(key.substr(prefix.size()), value);
    }
  }
  const auto add = [&](const char* label, const char* key) {
    const std::string value = results::context_value(run.context, key);
    if (!value.empty()) facts.emplace_back(label, value);
  };
  if (facts.empty()) {
    add("program", "executable");
    add("host", "host_name");
    add("CPUs", "num_cpus");
  }
  add("driver", "flopgate_driver");
  add("compiler", "flopgate_compiler");
  add("commit", "flopgate_commit");
  add("suite", "flopgate_suite");
  add("date", "date");
  return facts;
}

std::string family_key(const CaseName& n) {
  return fmt::format("{}/{}/{}/{}", n.op, n.backend, n.type, n.settings);
}

std::string problem_key(const CaseName& n) {
  return fmt::format("{}/{}/{}", family_key(n), n.layout, format_shape(n.shape));
}

}  // namespace

std::optional<double> Problem::ratio(std::optional<std::size_t> kernel) const {
  const double seconds = time_of(*this, kernel);
  return peer && seconds > 0 ? std::optional(time_of(*this, peer) / seconds) : std::nullopt;
}

std::string Family::title() const {
  return fmt::format("{}/{} {}{}{}", op, backend, type, settings.empty() ? "" : " ", settings);
}

CaseName Family::name_of(const Problem& problem) const {
  return {op, backend, "", type, problem.layout, problem.shape, settings};
}

void Score::add(const Family& family, const Problem& problem, std::optional<double> ratio) {
  if (!ratio) return;
  log_sum += std::log(*ratio);
  if (shapes++ > 0 && *ratio >= worst) return;
  worst = *ratio;
  worst_at = fmt::format("{} {} {}", family.type, problem.layout, format_shape(problem.shape));
}

double Score::geomean() const { return std::exp(log_sum / static_cast<double>(shapes)); }

std::size_t Standings::count(results::Status status) const {
  return static_cast<std::size_t>(std::ranges::count(cases, status, &Measurement::status));
}

Standings rank(const results::Run& run, const judge::Pattern& filter) {
  const Limits limits(run);
  Standings out{run.source, facts_of(run), run.notes, limits.all()};
  std::set<std::string> selected_problems;
  for (const results::Case& c : run.cases) {
    const std::optional<CaseName> name = parse_case_name(c.name);
    if (name && filter.matches(c.name)) selected_problems.insert(problem_key(*name));
  }
  InOrder<std::string, std::vector<Entry>> families;
  std::set<std::string> placed;
  for (const results::Case& c : run.cases) {
    const std::optional<CaseName> name = parse_case_name(c.name);
    const bool wanted_peer = name && run.context.contains(kPeerKey + name->kernel) &&
                             selected_problems.contains(problem_key(*name));
    if (!wanted_peer && !filter.matches(c.name)) continue;
    out.cases.push_back(reduce(c));
    // A second case for one cell of the pivot is listed apart, so that neither hides the other.
    if (name && placed.insert(problem_key(*name) + '/' + name->kernel).second) {
      families.at(family_key(*name)).push_back({*name, out.cases.back()});
    } else if (!limits.names_limit(c.name)) {
      out.others.push_back(out.cases.size() - 1);
    }
  }
  for (std::vector<Entry>& entries : families.values) {
    out.families.push_back(pivot(std::move(entries), run, limits));
  }
  out.summaries = summarise(out.families);
  return out;
}

}  // namespace flopgate::report
