#include "tools/doctor/noise.hpp"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <sstream>

#include "tools/report/words.hpp"
#include "tools/results/error.hpp"
#include "tools/run/clock.hpp"
#include "tools/run/machine_controls.hpp"
#include "tools/run/process.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::doctor {
namespace {

namespace fs = std::filesystem;

/// The first line that starts with `prefix`, or nothing.
std::string line_of(const fs::path& path, std::string_view prefix = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(prefix)) return line;
  }
  return {};
}

/// The numbers with which `text` starts.
std::vector<double> numbers_in(const std::string& text) {
  std::istringstream words(text);
  std::vector<double> numbers;
  for (double number = 0; words >> number;) numbers.push_back(number);
  return numbers;
}

void add_processor(const fs::path& root, std::vector<Finding>& found) {
  const fs::path cpus = root / "sys/devices/system/cpu";
  const std::string governor = line_of(cpus / "cpu0/cpufreq/scaling_governor");
  if (!governor.empty() && governor != "performance") {
    found.push_back({"governor", fmt::format("{}: the clock follows the load. As root: cpupower "
                                             "frequency-set -g performance",
                                             governor)});
  }
  if (line_of(cpus / "cpufreq/boost") == "1" || line_of(cpus / "intel_pstate/no_turbo") == "0") {
    found.push_back({"turbo", "on: the clock follows the temperature and the other cores"});
  }
  const std::string siblings = line_of(cpus / "cpu0/topology/thread_siblings_list");
  if (siblings.find_first_of(",-") != std::string::npos) {
    found.push_back({"SMT", fmt::format("CPUs {} share one core and slow each other", siblings)});
  }
  if (!line_of(root / "sys/devices/cpu_atom/cpus").empty()) {
    found.push_back({"hybrid cores", fmt::format("of two speeds. Run flopgate under taskset -c {}",
                                                 line_of(root / "sys/devices/cpu_core/cpus"))});
  }
}

void add_sharing(const fs::path& root, std::vector<Finding>& found) {
  if (line_of(root / "proc/cpuinfo", "flags").find(" hypervisor") != std::string::npos) {
    found.push_back({"hypervisor", "other guests may share the cores, the caches and the memory"});
  }
  // After "cpu " come eight kinds of time, the last of them stolen.
  std::vector<double> ticks = numbers_in(line_of(root / "proc/stat", "cpu ").erase(0, 4));
  ticks.resize(8);
  const double stolen = ticks[7] / (8 * stats::mean(ticks));
  if (stolen > 0.005) {
    found.push_back({"steal", fmt::format("the host has withheld {:.1f}% of the time since boot",
                                          100 * stolen)});
  }
  if (const auto quota = numbers_in(line_of(root / "sys/fs/cgroup/cpu.max")); quota.size() == 2) {
    found.push_back({"CPU quota", fmt::format("{:g} CPUs: past that, every thread is paused",
                                              quota[0] / quota[1])});
  }
  if (const auto load = numbers_in(line_of(root / "proc/loadavg"));
      !load.empty() && load[0] > 0.5) {
    found.push_back({"load", fmt::format("{:g} tasks wanted a CPU in the last minute", load[0])});
  }
}

}  // namespace

std::vector<Finding> noisy_settings(const fs::path& root) {
  std::vector<Finding> found;
  add_processor(root, found);
  add_sharing(root, found);
  if (line_of(root / "sys/kernel/mm/transparent_hugepage/enabled").ends_with("[never]")) {
    found.push_back({"huge pages", "off: operands map onto the caches anew in each process"});
  }
  if (line_of(root / "sys/class/power_supply/BAT0/status") == "Discharging") {
    found.push_back({"battery", "the clock is lower and less steady than on mains power"});
  }
  return found;
}

std::vector<Finding> noisy_gpus() {
  std::vector<Finding> found;
  try {
    const run::Exit exit =
        run::execute({.arguments = {"nvidia-smi", "--query-compute-apps=gpu_name,pid,used_memory",
                                    "--format=csv,noheader"},
                      .patience = 30});
    if (!exit.ok()) return {};
    for (const std::string& user : run::lines_of(exit.out)) {
      found.push_back({"shared GPU", fmt::format("another process uses it: {}", user)});
    }
  } catch (const results::InputError&) {
    return {};
  }
  return found;
}

std::vector<Finding> measured_noise() {
  std::map<std::string, std::vector<double>> samples;
  run::time_machine_controls(-1);  // The first call allocates.
  for (const double end = run::now() + 1; samples.empty() || run::now() < end;) {
    for (const auto& [name, seconds] : run::time_machine_controls(-1)) {
      samples[name.substr(name.find(':') + 1)].push_back(seconds);
    }
  }
  std::vector<Finding> found;
  found.reserve(samples.size());
  for (const auto& [name, seconds] : samples) {
    const double median = stats::median(seconds);
    found.push_back(
        {name, fmt::format("{}, nine runs in ten within {} to {}", report::format_seconds(median),
                           report::format_change(stats::quantile(seconds, 0.05) / median),
                           report::format_change(stats::quantile(seconds, 0.95) / median))});
  }
  return found;
}

}  // namespace flopgate::doctor
