#pragma once
// The controls that flopgate runs itself, for benchmarks that bring none.

#include <map>
#include <string>

namespace flopgate::run {

/// Times each control on that processor (any, for -1), and gives the times by counter name.
std::map<std::string, double> time_machine_controls(int cpu);

}  // namespace flopgate::run
