#pragma once
// The name under which a processor's baselines are kept, for the bench and the tools alike.

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <string>

namespace flopgate::controls {

/// Virtual machines often give a name as vague as "AMD EPYC", so the family and model go with it.
inline std::string cpu_model() {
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

}  // namespace flopgate::controls
