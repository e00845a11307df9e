#include "tools/results/nvbench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/results/cases.hpp"
#include "tools/results/error.hpp"
#include "tools/results/text.hpp"

namespace flopgate::results {
namespace {

using nlohmann::json;

/// A state's summaries by tag. NVBench writes numbers as strings, to keep 64-bit integers whole.
std::map<std::string, double> summaries_of(const json& state) {
  std::map<std::string, double> values;
  for (const json& summary : state.value("summaries", json())) {
    for (const json& datum : summary.value("data", json())) {
      if (datum.at("name") != "value") continue;
      const json& value = datum.at("value");
      values[summary.at("tag")] =
          value.is_number() ? value.get<double>()
                            : parse_number<double>(value.get<std::string>()).value_or(NAN);
    }
  }
  return values;
}

void measure(const json& state, Case& c) {
  std::map<std::string, double> values = summaries_of(state);
  for (const auto& [kind, clock] :
       {std::pair{"cold", "gpu"}, {"batch", "gpu"}, {"cpu_only", "cpu"}}) {
    const std::string stem = fmt::format("nv/{}/time/{}/", kind, clock);
    if (!values.contains(stem + "mean")) continue;
    Sample sample{.seconds = values[stem + "mean"]};
    if (!std::isfinite(sample.seconds) || sample.seconds < 0) break;
    const double count = values[fmt::format("nv/{}/sample_size", kind)];
    const auto noise = values.find(stem + "stdev/relative");
    if (count > 1 && noise != values.end() && std::isfinite(noise->second)) {
      sample.repetitions = static_cast<int>(std::min(count, 1e7));
      sample.stddev = noise->second * sample.seconds;
    }
    c.samples.push_back(sample);
    return;
  }
  c.status = Status::failed;
  c.message = "NVBench gives no finite mean time";
}

}  // namespace

void add_nvbench_cases(const json& document, Run& run) try {
  std::map<json, std::shared_ptr<const Context>> devices;
  for (const json& device : document.value("devices", json())) {
    devices[device.at("id")] =
        std::make_shared<const Context>(Context{{"flopgate_device", device.at("name")}});
  }
  for (const json& benchmark : document.at("benchmarks")) {
    for (const json& state : benchmark.at("states")) {
      Case c{.name = benchmark.at("name").get<std::string>() + '/' + state.value("name", ""),
             .clock = "real_time",
             .context = devices[state.value("device", json())]};
      if (state.value("is_skipped", false)) {
        // NVBench turns a benchmark's exception into a skip.
        c.message = state.value("skip_reason", "");
        c.status = c.message.starts_with("Unexpected error") ? Status::failed : Status::skipped;
      } else {
        measure(state, c);
      }
      run.cases.push_back(std::move(c));
    }
  }
  number_occurrences(run.cases);
} catch (const json::exception& error) {
  throw InputError(
      fmt::format("{}: not NVBench JSON of version 1.0 or later: {}", run.source, error.what()));
}

}  // namespace flopgate::results
