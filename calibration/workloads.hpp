#pragma once
// Twenty small workloads that lean on different parts of a processor, as a real suite does.

#include <functional>
#include <string>
#include <vector>

namespace flopgate::calibration {

/// One unit of work, of a few microseconds, that owns its data.
using Step = std::function<void()>;

struct Workload {
  std::string name;
  std::function<Step()> prepare;
};

std::vector<Workload> workloads();

}  // namespace flopgate::calibration
