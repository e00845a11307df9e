#include "bench/catalog.hpp"

#include <regex.h>

#include <algorithm>

namespace flopgate::bench {

bool Catalog::wants(Backend backend) const {
  return !guests_only() || std::ranges::count(guests, backend, &GemmKernel::backend) > 0;
}

double Catalog::planted(const std::string& case_name) const {
  if (options.plant_fraction == 0) return 0;
  regex_t pattern;
  if (regcomp(&pattern, options.plant_pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw UsageError("--plant: '" + options.plant_pattern + "' is not a regular expression");
  }
  const bool matches = regexec(&pattern, case_name.c_str(), 0, nullptr, 0) == 0;
  regfree(&pattern);
  return matches ? options.plant_fraction : 0;
}

}  // namespace flopgate::bench
