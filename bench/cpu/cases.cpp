// The CPU backend: its identity, its peers and its cases.
#include "bench/cpu/limits.hpp"
#include "bench/cpu/timer.hpp"
#include "bench/gemm_cases.hpp"
#include "bench/peers/cpu_peers.hpp"
#include "controls/cpu_model.hpp"

namespace flopgate::bench {

void add_cpu_cases(Catalog& catalog) {
  static HostMemory memory;
  static CpuTimer timer(memory);
  static Testbed testbed{memory, timer, Cache::warm};
  catalog.declare_device(Backend::cpu, controls::cpu_model());
  add_gemm_cases(catalog, testbed, Backend::cpu, cpu_peers(catalog.left_out));
  if (catalog.suite.limits) add_cpu_limits(catalog);
}

}  // namespace flopgate::bench
