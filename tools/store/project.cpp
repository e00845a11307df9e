#include "tools/store/project.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/text.hpp"

namespace flopgate::store {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using results::InputError;

constexpr std::size_t kMostBytes = 1 << 20;

// A misspelt setting would otherwise leave the gate looser than its author believes.
void allow_only(const json& object, std::string_view what, const std::set<std::string>& keys) {
  if (!object.is_object()) throw InputError(fmt::format("{} must be an object, {{...}}", what));
  for (const auto& [key, value] : object.items()) {
    if (keys.contains(key)) continue;
    throw InputError(
        fmt::format("{} has no setting \"{}\"; it has {}", what, key, fmt::join(keys, ", ")));
  }
}

std::string text_of(const json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string() || found->get<std::string>().empty()) {
    throw InputError(fmt::format("\"{}\" needs some text in quotes", key));
  }
  return *found;
}

std::optional<double> share_of(const json& object, const std::string& key) {
  if (!object.contains(key)) return std::nullopt;
  return results::parse_threshold(object[key].is_number() ? object[key].dump()
                                                          : text_of(object, key));
}

std::optional<judge::Metric> metric_of(const json& object) {
  if (!object.contains("metric") && !object.contains("better")) return std::nullopt;
  judge::Metric metric{text_of(object, "metric")};
  const std::string better = object.contains("better") ? text_of(object, "better") : "";
  metric.higher_is_better = better == "higher";
  if (metric.is_time() ? !better.empty() && better != "lower"
                       : better != "higher" && better != "lower") {
    throw InputError(fmt::format(R"(the metric "{}" needs "better": "lower"{})", metric.name,
                                 metric.is_time() ? "" : R"( or "higher")"));
  }
  return metric;
}

json list_of(const json& object, const std::string& key) {
  json list = object.value(key, json::array());
  if (!list.is_array()) throw InputError(fmt::format("\"{}\" must be a list, [...]", key));
  return list;
}

judge::Policy policy_of(const json& root) {
  judge::Policy policy;
  policy.threshold = share_of(root, "threshold").value_or(policy.threshold);
  policy.metric = metric_of(root).value_or(policy.metric);
  for (const json& rule : list_of(root, "rules")) {
    allow_only(rule, "a rule", {"match", "threshold", "metric", "better", "gate"});
    policy.rules.push_back(
        {judge::Pattern(text_of(rule, "match")), share_of(rule, "threshold"), metric_of(rule)});
    if (!rule.contains("gate")) continue;
    if (!rule["gate"].is_boolean()) throw InputError("\"gate\" must be true or false");
    policy.rules.back().gated = rule["gate"].get<bool>();
  }
  for (const json& accepted : list_of(root, "accept")) {
    allow_only(accepted, "an acceptance", {"name", "reason", "up_to"});
    policy.accepted.push_back(
        {text_of(accepted, "name"), text_of(accepted, "reason"), share_of(accepted, "up_to")});
  }
  return policy;
}

json parse_strictly(const std::string& text) {
  if (text.size() > kMostBytes) throw InputError("it is over the limit of 1 MiB");
  if (text.find('\0') != std::string::npos)
    throw InputError("it looks like UTF-16: save it as UTF-8");
  std::vector<std::set<std::string>> seen;
  const auto watch = [&](int depth, json::parse_event_t event, const json& value) {
    if (depth > 8) throw InputError("it is nested more deeply than any setting");
    if (event == json::parse_event_t::object_start) seen.emplace_back();
    if (event == json::parse_event_t::object_end) seen.pop_back();
    if (event == json::parse_event_t::key && !seen.back().insert(value).second) {
      throw InputError(fmt::format("{} is set twice", value.dump()));
    }
    return true;
  };
  return json::parse(text, watch, true, /*ignore_comments=*/true);
}

}  // namespace

Project parse_project(const std::string& text, const fs::path& file) try {
  const json root = parse_strictly(text);
  allow_only(root, "the file",
             {"threshold", "metric", "better", "rules", "accept", "build", "bench", "baselines"});
  Project project{file, policy_of(root)};
  if (root.contains("build")) project.build = text_of(root, "build");
  if (root.contains("bench")) project.bench = text_of(root, "bench");
  if (root.contains("baselines")) project.baselines = text_of(root, "baselines");
  return project;
} catch (const std::exception& error) {
  std::string_view why = error.what();
  if (why.starts_with("[json.")) why.remove_prefix(why.find(' ') + 1);
  throw InputError(fmt::format("{}: {}", file.string(), why));
}

Project load_project(const std::string& given) {
  const auto read = [](const fs::path& file) {
    return parse_project(results::read_file(file), file);
  };
  if (!given.empty()) return read(fs::absolute(given));
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    std::error_code unreadable;
    if (fs::exists(folder / kProjectFile, unreadable)) return read(folder / kProjectFile);
    if (fs::exists(folder / ".git", unreadable)) return {folder / kProjectFile};
    if (folder == folder.parent_path()) return {fs::current_path() / kProjectFile};
  }
}

}  // namespace flopgate::store
