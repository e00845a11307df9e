#include "tools/run/machine_controls.hpp"

#include <sched.h>

#include <span>
#include <vector>

#include "controls/controls.hpp"
#include "tools/judge/controlled.hpp"

namespace flopgate::run {

std::map<std::string, double> time_machine_controls(int cpu) {
  constexpr std::size_t kCached = 128 << 10;
  constexpr std::size_t kSlice = 1 << 20;
  constexpr std::size_t kRing = 128 << 20;
  static const std::vector<float> kFloats(kRing / sizeof(float), 1.0F);
  static std::size_t slice = 0;
  const std::byte* data = std::as_bytes(std::span(kFloats)).data();

  // Cores differ in kind and in neighbours, so the controls run where the benchmark just did.
  cpu_set_t allowed;
  cpu_set_t only;
  CPU_ZERO(&only);
  if (cpu >= 0) CPU_SET(cpu, &only);
  const bool moved = cpu >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                     sched_setaffinity(0, sizeof only, &only) == 0;

  const std::string prefix = std::string(judge::kControl) + ':';
  std::map<std::string, double> seconds;
  seconds[judge::kChainControl] = controls::time_chain();
  seconds[judge::kIssueControl] = controls::time_issue();
  seconds[prefix + "cache"] = controls::time_product(controls::Walk::panels, data, kCached, 4, 8);
  seconds[prefix + "memory"] =
      controls::time_product(controls::Walk::stream, data + slice, kSlice, 1, 1, kSlice);
  slice = (slice + 2 * kSlice) % kRing;
  if (moved) sched_setaffinity(0, sizeof allowed, &allowed);
  return seconds;
}

}  // namespace flopgate::run
