// The CPU backend: its identity, its peers and its cases.
#include <fmt/format.h>

#include <fstream>
#include <map>

#include "bench/cpu/timer.hpp"
#include "bench/gemm_cases.hpp"
#include "bench/peers/cpu_peers.hpp"

namespace flopgate::bench {
namespace {

/// Virtual machines often give a name as vague as "AMD EPYC", so the family and model go with it.
std::string cpu_model() {
  std::map<std::string, std::string> fields;
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos) {
      fields[line.substr(0, line.find_last_not_of(" \t", colon - 1) + 1)] = line.substr(colon + 2);
    }
  }
  if (fields.contains("CPU part")) {
    return fmt::format("Arm {} {}", fields["CPU implementer"], fields["CPU part"]);
  }
  return fmt::format("{} (family {} model {})", fields["model name"], fields["cpu family"],
                     fields["model"]);
}

}  // namespace

void add_cpu_cases(Catalog& catalog) {
  static HostMemory memory;
  static CpuTimer timer(memory);
  static Testbed testbed{memory, timer, Cache::warm};
  catalog.declare_device(Backend::cpu, cpu_model());
  add_gemm_cases(catalog, testbed, Backend::cpu, cpu_peers(catalog.left_out));
}

}  // namespace flopgate::bench
