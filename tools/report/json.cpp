#include "tools/report/json.hpp"

#include <fmt/core.h>

#include "tools/report/json_text.hpp"
#include "tools/report/standings_formats.hpp"
#include "tools/report/verdict_formats.hpp"
#include "tools/report/verdict_view.hpp"

namespace flopgate::report {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json(nullptr);
}

Json case_json(const judge::CaseVerdict& c) {
  Json json;
  json["name"] = c.name;
  json["verdict"] = name_of(c.outcome);
  json["base_seconds"] = or_null(c.base_seconds);
  json["new_seconds"] = or_null(c.new_seconds);
  json["ratio"] = or_null(c.ratio);
  json["low"] = or_null(c.low);
  json["high"] = or_null(c.high);
  json["threshold"] = c.threshold;
  json["metric"] = c.metric;
  json["gated"] = c.gated;
  json["fails_gate"] = c.fails_gate;
  json["accepted"] = or_null(c.accepted);
  json["detail"] = c.detail;
  json["base_samples"] = c.base_samples;
  json["new_samples"] = c.new_samples;
  return json;
}

Json measurement_json(const Measurement& m) {
  Json json;
  json["name"] = m.name;
  json["status"] = m.status_name();
  json["seconds"] = or_null(m.seconds);
  json["clock"] = m.clock;
  json["spread"] = or_null(m.spread);
  json["repetitions"] = m.repetitions;
  json["counters"] = m.counters;
  json["counts"] = m.counts;
  json["message"] = m.message;
  return json;
}

Json problem_json(const Family& family, const Problem& problem) {
  const auto kernel = [&](std::optional<std::size_t> i) {
    return i ? Json(family.kernels[*i].name) : Json(nullptr);
  };
  Json json;
  json["layout"] = problem.layout;
  json["shape"] = problem.shape;
  json["winner"] = kernel(problem.winner);
  json["best_peer"] = kernel(problem.peer);
  json["ratio"] = or_null(problem.ratio(problem.winner));
  json["limit"] = problem.roof ? Json(problem.roof->limit) : Json(nullptr);
  json["share_of_limit"] = problem.roof ? Json(problem.roof->fraction) : Json(nullptr);
  Json& entries = json["kernels"] = Json::object();
  for (std::size_t i = 0; i < family.kernels.size(); ++i) {
    if (!problem.entries[i]) continue;
    Json& entry = entries[family.kernels[i].name];
    entry["case"] = problem.entries[i]->name;
    entry["ratio"] = or_null(problem.ratio(i));
  }
  return json;
}

Json family_json(const Family& family) {
  Json json;
  json["op"] = family.op;
  json["backend"] = family.backend;
  json["type"] = family.type;
  json["settings"] = family.settings;
  json["rate"] = family.rate;
  json["exact_counts"] = family.has_counts;
  json["kernels"] = json["peers"] = Json::array();
  for (const Kernel& k : family.kernels) json[k.is_peer ? "peers" : "kernels"].push_back(k.name);
  for (const Problem& p : family.problems) json["problems"].push_back(problem_json(family, p));
  return json;
}

Json summary_json(const Summary& s) {
  return {{"op", s.op},
          {"backend", s.backend},
          {"type", s.type},
          {"layout", s.layout},
          {"settings", s.settings},
          {"shapes", s.score.shapes},
          {"geomean", s.score.geomean()},
          {"worst", s.score.worst},
          {"worst_shape", s.score.worst_at}};
}

Json limit_json(const Limit& limit) {
  Json json;
  json["backend"] = limit.backend;
  json["unit"] = limit.unit;
  json["subject"] = limit.subject;
  json["threads"] = limit.threads;
  json[limit.is_bandwidth ? kBytes : kFlops] = limit.rate;
  return json;
}

}  // namespace

std::string valid_utf8(std::string_view text) { return Json::parse(dump(text)); }

std::map<int, double> data_cache_sizes(const std::string& caches) {
  std::map<int, double> sizes;
  for (Json& cache : Json::parse(caches, nullptr, false)) {
    if (cache.is_object() && cache["type"] != "Instruction" && cache["level"].is_number() &&
        cache["size"].is_number()) {
      sizes[cache["level"]] = cache["size"];
    }
  }
  return sizes;
}

std::string verdict_json(const judge::Verdict& verdict) {
  Json json;
  json["verdict"] = name_of(verdict.overall);
  json["reason"] = verdict.reason;
  json["base"] = verdict.base_source;
  json["new"] = verdict.new_source;
  json["threshold"] = verdict.threshold;
  json["geomean"] = or_null(verdict.geomean);
  json["notes"] = verdict.notes;
  json["reproduce"] = verdict.reproduce;
  std::string out = dump(json);
  append_list(out, "gate_changes", verdict.gate_changes, [](const judge::GateChange& change) {
    return Json{{"file", change.file}, {"what", change.what}};
  });
  append_list(out, "cases", verdict.cases, case_json);
  return out + '\n';
}

std::string verdict_view_json(const judge::Verdict& verdict) {
  Json json;
  json["title"] = title_of(verdict.overall);
  json["tally"] = tally(verdict);
  json["method"] = method(verdict);
  json["order"] = by_urgency(verdict);
  std::string out = dump(json);
  append_list(out, "figures", verdict.cases, [&](const judge::CaseVerdict& c) {
    const Figures f = figures(c, verdict.threshold);
    return Json{{"change", f.change},
                {"interval", f.interval},
                {"base", f.base},
                {"new", f.now},
                {"remark", f.remark}};
  });
  return out;
}

std::string standings_json(const Standings& standings) {
  Json json;
  json["source"] = standings.source;
  json["facts"] = Json::object();
  for (const auto& [label, value] : standings.facts) json["facts"][label] = value;
  json["notes"] = standings.notes;
  std::string out = dump(json);
  append_list(out, "summary", standings.summaries, summary_json);
  append_list(out, "limits", standings.limits, limit_json);
  append_list(out, "families", standings.families, family_json);
  append_list(out, "cases", standings.cases, measurement_json);
  return out + '\n';
}

}  // namespace flopgate::report
