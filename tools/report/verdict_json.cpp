#include <nlohmann/json.hpp>

#include "tools/report/json.hpp"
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

}  // namespace

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string valid_utf8(std::string_view text) { return Json::parse(dump(text)); }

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
  // A case to a line suits grep and diff, and only one case at a time exists as a tree.
  std::string out = dump(json);
  out.back() = ',';
  out += "\n\"cases\":[";
  for (const judge::CaseVerdict& c : verdict.cases) {
    out += &c == &verdict.cases.front() ? "\n" : ",\n";
    out += dump(case_json(c));
  }
  return out + "\n]}\n";
}

}  // namespace flopgate::report
