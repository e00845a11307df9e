#include "tools/results/write.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "tools/results/file.hpp"

namespace flopgate::results {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Google Benchmark's own fields get their types back; those that users add are always strings.
Json typed(const std::string& key, const std::string& text) {
  static const std::set<std::string> kTyped = {
      "aslr_enabled", "caches",  "cpu_scaling_enabled", "json_schema_version", "load_avg",
      "mhz_per_cpu",  "num_cpus"};
  return kTyped.contains(key) && Json::accept(text) ? Json::parse(text) : Json(text);
}

Json row_of(const Case& c, std::size_t family, const Sample& sample, std::size_t index,
            const std::string& aggregate = "") {
  const bool plain = aggregate.empty();
  Json row = {{"name", plain ? c.name : c.name + '_' + aggregate},
              {"family_index", family},
              {"per_family_instance_index", 0},
              {"run_name", c.name},
              {"run_type", plain ? "iteration" : "aggregate"}};
  if (plain) {
    row["repetitions"] = std::max<std::size_t>(c.samples.size(), 1);
    row["repetition_index"] = index;
  } else {
    row["repetitions"] = sample.repetitions;
    row["aggregate_name"] = aggregate;
    row["aggregate_unit"] = "time";
  }
  const bool real = c.clock != "cpu_time";
  const double other = sample.other_seconds.value_or(sample.seconds);
  row["threads"] = c.threads;
  row["iterations"] = plain ? sample.iterations : sample.repetitions;
  row["real_time"] = (real ? sample.seconds : other) * 1e9;
  row["cpu_time"] = (real ? other : sample.seconds) * 1e9;
  row["time_unit"] = "ns";
  for (const auto& [name, value] : sample.counters) row.emplace(name, value);
  if (!c.label.empty()) row["label"] = c.label;
  row["flopgate_process"] = sample.process;
  return row;
}

std::vector<Json> rows_of(const Case& c, std::size_t family) {
  std::vector<Json> rows;
  for (const Sample& sample : c.samples) {
    rows.push_back(row_of(c, family, sample, rows.size(), sample.repetitions > 1 ? "median" : ""));
    if (sample.repetitions > 1 && sample.stddev) {
      const Sample spread{
          .seconds = *sample.stddev, .process = sample.process, .repetitions = sample.repetitions};
      rows.push_back(row_of(c, family, spread, 0, "stddev"));
    }
  }
  if (c.status != Status::measured) {
    const bool failed = c.status == Status::failed;
    Json& row = rows.emplace_back(row_of(c, family, {}, c.samples.size()));
    row[failed ? "error_occurred" : "skipped"] = true;
    row[failed ? "error_message" : "skip_message"] = c.message;
  }
  return rows;
}

}  // namespace

std::string format_run(const Run& run) {
  std::string text = "{\n  \"context\": {";
  const char* separator = "\n    ";
  for (const auto& [key, value] : run.context) {
    text += std::exchange(separator, ",\n    ") + dump(key) + ": " + dump(typed(key, value));
  }
  text += "\n  },\n  \"benchmarks\": [";
  separator = "\n    ";
  for (std::size_t family = 0; family < run.cases.size(); ++family) {
    for (const Json& row : rows_of(run.cases[family], family)) {
      text += std::exchange(separator, ",\n    ") + dump(row);
    }
  }
  return text + "\n  ]\n}\n";
}

void write_run(const std::filesystem::path& path, const Run& run) {
  write_file(path, format_run(run));
}

}  // namespace flopgate::results
