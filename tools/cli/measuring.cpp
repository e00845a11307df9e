#include "tools/cli/measuring.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tools/cli/publish.hpp"
#include "tools/report/escape.hpp"
#include "tools/results/error.hpp"
#include "tools/results/text.hpp"
#include "tools/run/git.hpp"

namespace flopgate::cli {
namespace {

namespace fs = std::filesystem;
using results::InputError;

double parse_budget(const std::string& text) {
  std::string_view number = text;
  const double unit = text.ends_with('m') ? 60 : text.ends_with('h') ? 3600 : 1;
  if (unit > 1 || text.ends_with('s')) number.remove_suffix(1);
  const auto value = results::parse_number<double>(number);
  if (!value || !std::isfinite(*value) || *value <= 0) {
    throw InputError(fmt::format("--budget takes a time such as 30, 30s or 5m, not '{}'", text));
  }
  return *value * unit;
}

/// The same command, on the few cases to blame, and without the options that write files.
std::string reproduction(const Shared& shared, const gate::Result& result) {
  std::vector<std::string> names;
  const auto& cases = result.verdict.cases;
  for (std::size_t i = 0; i < result.next.cases.size(); ++i) {
    if (cases[i].fails_gate) names.push_back(result.next.cases[i].name);
  }
  // A program that dies outside its cases, or a case that is gone, has no name to filter by.
  const bool narrows =
      !names.empty() && names.size() <= 3 && !result.next.context.empty() &&
      std::ssize(names) == std::ranges::count(cases, true, &judge::CaseVerdict::fails_gate) &&
      std::ranges::none_of(names, [](auto& name) { return name == run::kWholeProgram; });
  std::set<std::string> dropped = {"-o", "--output", "--format", "--publish", "--save"};
  if (narrows) dropped.insert({"--filter", "--shard"});

  std::vector<std::string> words;
  const auto dashes = std::ranges::find(shared.argv, "--");
  for (auto word = shared.argv.begin(); word != dashes; ++word) {
    if (!dropped.contains(word->substr(0, word->find('=')))) {
      words.push_back(*word);
    } else if (dropped.contains(*word) && word + 1 != dashes) {
      ++word;
    }
  }
  if (narrows) words.insert(words.end(), {"--filter", run::filter_for(names)});
  words.insert(words.end(), dashes, shared.argv.end());
  return report::shell_command(words);
}

}  // namespace

Option project_option(std::string& target) {
  return {"--project", &target, "FILE", "The project file (default: the nearest flopgate.json)"};
}

store::Project load_project(const std::string& file, const Shared& shared) {
  store::Project project = store::load_project(file);
  project.policy.threshold = shared.threshold.value_or(project.policy.threshold);
  return project;
}

fs::path sibling(const std::string& name) {
  return fs::read_symlink("/proc/self/exe").parent_path() / name;
}

std::vector<Option> Measuring::options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"--suite", &suite, "NAME", "Passed to the program, like all that follows --"},
       {"--budget", &budget, "TIME", "Stop measuring after this (default: about 1 s a case)"},
       {"--timeout", &sampling.timeout, "SECONDS", "A case that takes longer has hung"},
       {"--min-time", &sampling.min_time, "SECONDS", "The length of one repetition"},
       {"--repetitions", &sampling.repetitions, "N", "In each process; the best one counts"},
       project_option(project_file)});
  return own;
}

Option Measuring::bench_option() {
  return {"--bench", &bench, "PATH", "A Google Benchmark program (default: flopgate-bench)"};
}

Option Measuring::shard_option() {
  return {"--shard", &shard, "I/N", "Only part I of N, each case with its peers"};
}

Option Measuring::baselines_option() {
  return {"--baselines", &baselines, "DIR", "The store (default: the project's baselines/)"};
}

Option Measuring::build_option() {
  return {"--build", &build, "COMMAND", "Builds a revision's --bench (default: CMake, in build/)"};
}

Option Measuring::since_option() {
  return {"--since", &since, "REVISION", "Show how thresholds and baselines differ from there"};
}

run::Plan Measuring::plan(const Shared& shared) const {
  run::Plan plan{.filter = shared.filter, .shows_progress = isatty(STDERR_FILENO) == 1};
  if (!shard.empty()) {
    const auto parsed = Shard::parse(shard);
    if (!parsed) throw InputError(fmt::format("--shard takes {}, not '{}'", Shard::kForm, shard));
    plan.shard = *parsed;
  }
  if (!budget.empty()) plan.budget = parse_budget(budget);
  return plan;
}

run::Program Measuring::blank_program(const Shared& shared) const {
  if (!(sampling.timeout > 0)) throw InputError("--timeout must be above 0");
  if (std::isnan(sampling.min_time) || sampling.min_time < 1e-6 || sampling.min_time > 3600) {
    throw InputError("--min-time must be from 0.000001 to 3600 seconds");
  }
  if (sampling.repetitions < 1 || sampling.repetitions > 1000) {
    throw InputError("--repetitions must be from 1 to 1000");
  }
  run::Program program{.arguments = shared.passed, .sampling = sampling};
  for (const std::string& argument : program.arguments) {
    for (const auto& [flag, ours] : {std::pair{"--benchmark_filter", "--filter"},
                                     {"--benchmark_out", "--save"},
                                     {"--benchmark_list_tests", "the program itself"},
                                     {"--shard=", "--shard before the --"}}) {
      if (argument.starts_with(flag))
        throw InputError(fmt::format("{} cannot be passed on: use {}", argument, ours));
    }
  }
  if (!suite.empty()) program.arguments.push_back(fmt::format("--suite={}", suite));
  return program;
}

run::Program Measuring::program_at(const fs::path& path, const Shared& shared) const {
  run::Program program = blank_program(shared);
  // As in a shell, a bare name is looked for on the PATH, but a file here comes first.
  program.path = fs::is_regular_file(path) ? fs::absolute(path) : path;
  program.label = path.is_absolute() && path.parent_path() == sibling("").parent_path()
                      ? path.filename()
                      : path;
  return program;
}

run::Program Measuring::program(const store::Project& project, const Shared& shared) const {
  run::Program program =
      program_at(!bench.empty()           ? fs::path(bench)
                 : !project.bench.empty() ? fs::proximate(project.root() / project.bench)
                                          : sibling("flopgate-bench"),
                 shared);
  program.commit = run::find_commit(project.root(), "HEAD").value_or("");
  return program;
}

run::Recipe Measuring::recipe(const store::Project& project) const {
  const auto first_of = [](const std::string& given, const std::string& filed, const char* usual) {
    return !given.empty() ? given : !filed.empty() ? filed : usual;
  };
  return {
      first_of(
          build, project.build,
          "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build -j \"$(nproc)\""),
      first_of(bench, project.bench, "build/bin/flopgate-bench")};
}

fs::path Measuring::store(const store::Project& project) const {
  return baselines.empty() ? project.root() / project.baselines : fs::absolute(baselines);
}

int finish(const Shared& shared, gate::Result& result) {
  if (result.verdict.overall == judge::Overall::fail && result.verdict.reproduce.empty()) {
    result.verdict.reproduce = reproduction(shared, result);
  }
  return publish(shared, result.verdict, &result.next);
}

}  // namespace flopgate::cli
