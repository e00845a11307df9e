#include "tools/history/findings.hpp"
#include "tools/history/render.hpp"
#include "tools/report/json_text.hpp"

namespace flopgate::history {
namespace {

using report::Json;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json stamp_json(const Stamp& stamp) {
  return {{"file", stamp.file},
          {"commit", text_or_null(stamp.commit)},
          {"date", text_or_null(stamp.date)},
          {"label", stamp.label()}};
}

Json change_json(const History& history, const Finding& f) {
  return {{"kind", f.kind()},
          {"verdict", f.verdict()},
          {"ratio", f.change.ratio()},
          {"before", f.change.before},
          {"after", f.change.after},
          {"run", f.at},
          {"from_run", f.from},
          {"to_run", f.to},
          {"commit", text_or_null(history.runs[f.at].commit)},
          {"range", range_of(history, f)}};
}

Json series_json(const History& history, const Series& series) {
  Json json = {{"name", series.name},
               {"machine", text_or_null(series.machine)},
               {"metric", series.metric.name},
               {"gated", series.gated},
               {"controlled", series.controlled},
               {"noise", series.trend.noise}};
  json["changes"] = Json::array();
  json["unconfirmed"] = nullptr;
  for (const Finding& f : findings_of(series)) {
    (f.change.kind == Change::jump ? json["unconfirmed"] : json["changes"].emplace_back()) =
        change_json(history, f);
  }
  for (const auto& [point, value] : series.trend.fit) {
    json["fit"].push_back({series.runs[point], value});
  }
  json["runs"] = series.runs;
  json["values"] = series.values;
  return json;
}

}  // namespace

std::string history_json(const History& history) {
  std::string text = report::dump({{"summary", headline(history)},
                                   {"source", history.source},
                                   {"order", name_of(history.ordered_by)},
                                   {"threshold", history.threshold},
                                   {"notes", history.notes}});
  report::append_list(text, "runs", history.runs, stamp_json);
  report::append_list(text, "cases", history.series,
                      [&](const Series& series) { return series_json(history, series); });
  return text + '\n';
}

}  // namespace flopgate::history
