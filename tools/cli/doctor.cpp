#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>

#include <memory>

#include "common/names.hpp"
#include "controls/cpu_model.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/doctor/noise.hpp"
#include "tools/report/escape.hpp"
#include "tools/report/words.hpp"
#include "tools/results/error.hpp"
#include "tools/run/process.hpp"
#include "tools/run/sampler.hpp"
#include "tools/store/baselines.hpp"

namespace flopgate::cli {
namespace {

using Findings = std::vector<doctor::Finding>;

std::string section(std::string_view title, const Findings& findings) {
  std::string text = fmt::format("{}\n", title);
  for (const auto& [subject, words] : findings) {
    text += report::paragraph(fmt::format("  {:<13} ", report::printable(subject)), words);
  }
  return text + (findings.empty() ? "  none\n\n" : "\n");
}

Findings machine() {
  utsname system{};
  uname(&system);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return {{"processor", controls::cpu_model()},
          {"usable CPUs", std::to_string(CPU_COUNT(&allowed))},
          {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)}};
}

/// The context's entries whose key starts with `prefix`, by the rest of the key.
Findings declared(const results::Context& context, std::string_view prefix) {
  Findings found;
  for (const auto& [key, value] : context) {
    if (key.starts_with(prefix)) found.push_back({key.substr(prefix.size()), value});
  }
  return found;
}

/// What the program says that it cannot run here.
Findings left_out(const run::Program& program) {
  constexpr std::string_view kMark = "Left out: ";
  run::Invocation listing{.arguments = program.arguments, .patience = program.sampling.timeout};
  listing.arguments.insert(listing.arguments.begin(), program.path);
  listing.arguments.emplace_back("--benchmark_list_tests=true");
  Findings found;
  for (const std::string& line : run::lines_of(run::execute(listing).log)) {
    if (line.starts_with(kMark)) found.push_back({"left out", line.substr(kMark.size())});
  }
  return found;
}

std::string bench_sections(const run::Program& program, const std::filesystem::path& root) {
  run::Sampler sampler(program, {}, false);
  sampler.survey("");
  const results::Context& context = sampler.run().context;

  Findings bench{{"program", program.path}, {"cases", std::to_string(sampler.names().size())}};
  for (const char* key : {"suite", "compiler", "driver"}) {
    const std::string value = results::context_value(context, fmt::format("flopgate_{}", key));
    if (!value.empty()) bench.push_back({key, value});
  }
  Findings backends = declared(context, "flopgate_device_");
  for (const doctor::Finding& missing : left_out(program)) backends.push_back(missing);

  Findings stored;
  const store::Baselines baselines(root, program, context);
  for (const std::string& device : store::devices_in(context)) {
    const std::filesystem::path path = baselines.path_for(device);
    stored.push_back({exists(path) ? "recorded" : "not recorded", proximate(path)});
  }
  return section("Bench", bench) + section("Backends", backends) +
         section("Peers", declared(context, kPeerKey)) + section("Baselines", stored);
}

int run(const Measuring& measuring, const Shared& shared) {
  const store::Project project = load_project(measuring.project_file, shared);
  std::string text = section("Machine", machine());
  int status = 0;
  try {
    text += bench_sections(measuring.program(project, shared), measuring.store(project));
  } catch (const results::InputError& error) {
    // The rest is still worth having when the bench is what is broken.
    text += section("Bench", {{"cannot run", error.what()}});
    status = 2;
  }
  Findings noise = doctor::noisy_settings("/");
  for (const doctor::Finding& gpu : doctor::noisy_gpus()) noise.push_back(gpu);
  text += section("Sources of noise", noise);
  text += section("Frozen workloads, timed for one second", doctor::measured_noise());
  text += "`flopgate calibrate ab` counts the gate's false alarms and misses on this machine.\n";
  write_output(shared, text);
  return status;
}

}  // namespace

Command doctor_command() {
  const auto measuring = std::make_shared<Measuring>();
  return {.name = "doctor",
          .summary = "This machine: its identity, backends, peers, baselines and noise",
          .examples = {"flopgate doctor", "flopgate doctor --bench build/my-bench"},
          .options = {measuring->bench_option(),
                      measuring->baselines_option(),
                      {"--suite", &measuring->suite, "NAME", "Whose baselines to look for"},
                      project_option(measuring->project_file)},
          .formats = {"text"},
          .takes_threshold = false,
          .takes_filter = false,
          .passes_arguments = true,
          .run = [measuring](const Shared& shared) { return run(*measuring, shared); }};
}

}  // namespace flopgate::cli
