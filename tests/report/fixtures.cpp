#include "tests/report/fixtures.hpp"

#include <fmt/core.h>

namespace flopgate::report::testing {

using judge::Outcome;

const std::vector<std::string>& awkward_names() {
  static const std::vector<std::string> kNames = {"BM_sort<std::pair<int, float>>/8",
                                                  "a&b \"quoted\" 'too'",
                                                  "left|right",
                                                  "back\\|slash",
                                                  "=SUM(A1:A2)",
                                                  "::error::from a name",
                                                  "##[error]from a name",
                                                  "two\nlines",
                                                  "\x1b[31mred",
                                                  "`tick` **bold** @someone #1",
                                                  "</script><b id=\"injected\">",
                                                  "<!--<script>",
                                                  "50%0A, more",
                                                  "caf\u00e9 \xff"};
  return kNames;
}

judge::CaseVerdict timed(const std::string& name, Outcome outcome, double ratio) {
  return {.name = name,
          .outcome = outcome,
          .base_seconds = 1e-3,
          .new_seconds = ratio * 1e-3,
          .ratio = ratio,
          .low = ratio - 0.02,
          .high = ratio + 0.02,
          .metric = "cpu_time",
          .fails_gate = outcome == Outcome::slower,
          .base_samples = {0.99e-3, 1e-3, 1.01e-3},
          .new_samples = {ratio * 0.99e-3, ratio * 1e-3}};
}

judge::Verdict failing_verdict() {
  return {.overall = judge::Overall::fail,
          .reason = "Three cases fail.",
          .base_source = "old.json",
          .new_source = "new.json",
          .geomean = 1.1,
          .cases = {timed("steady", Outcome::same, 1),
                    timed("mild", Outcome::slower, 1.1),
                    timed("quick", Outcome::faster, 0.5),
                    {.name = "wrong",
                     .outcome = Outcome::failed,
                     .fails_gate = true,
                     .detail = "C[0] is NaN"},
                    timed("worst", Outcome::slower, 2),
                    timed("level", Outcome::same, 1.01)},
          .notes = {"CPU scaling was on."},
          .reproduce = "flopgate ab main --filter worst"};
}

results::Case measured(const std::string& name, const std::vector<double>& seconds,
                       const std::map<std::string, double>& per_iteration) {
  results::Case c{.name = name, .clock = "real_time"};
  for (const double time : seconds) {
    results::Sample& sample =
        c.samples.emplace_back(results::Sample{.seconds = time, .iterations = 1});
    for (const auto& [key, value] : per_iteration) {
      sample.counters[key] =
          key.ends_with("/s") || key.ends_with("_per_second") ? value / time : value;
    }
  }
  return c;
}

results::Run kernel_run() {
  results::Run run{.source = "run.json",
                   .context = {{"flopgate_limits", "limit/"},
                               {"flopgate_device_cuda", "Test GPU"},
                               {"flopgate_peer_vendor", "1.0"},
                               {"flopgate_peer_rival", "2.0"}}};
  const auto add = [&](const char* problem, double bytes, const std::vector<double>& milliseconds) {
    auto time = milliseconds.begin();
    for (const char* kernel : {"vendor", "small", "rival", "big"}) {
      const double t = *time++ * 1e-3;
      run.cases.push_back(measured(
          fmt::format("gemm/cuda/{}/f32/{}/manual_time", kernel, problem), {t * 9, t, t * 0.9},
          {{"FLOP/s", 1e9}, {"bytes_per_second", bytes}, {"error", t * 1e-4}}));
    }
  };
  add("nnn/m:64/n:64/k:64", 1e6, {4, 1, 8, 2});
  add("nnn/m:512/n:512/k:512", 1e6, {8, 10, 2, 4});
  add("tnn/m:64/n:64/k:64", 9e8, {5, 5, 10, 10});
  run.cases.push_back(measured("limit/cuda/fma/f32/manual_time", {1}, {{"FLOP/s", 2e12}}));
  run.cases.push_back(
      measured("limit/cuda/read/memory/manual_time", {1}, {{"bytes_per_second", 2e11}}));
  return run;
}

}  // namespace flopgate::report::testing
