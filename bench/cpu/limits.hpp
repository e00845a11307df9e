#pragma once

#include "bench/catalog.hpp"

namespace flopgate::bench {

/// Adds the cases that measure one core's roofline: its FMA rate, and how fast it reads each level
/// of memory.
void add_cpu_limits(Catalog& catalog);

}  // namespace flopgate::bench
