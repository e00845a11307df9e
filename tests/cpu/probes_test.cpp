// A limit is a count over a time, so a probe must do all the work that it is credited with.
#include "bench/cpu/probes.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "kernels/cpu/isa.hpp"

namespace flopgate::bench {
namespace {

TEST(CpuProbes, UseTheKernelsWidestVectors) {
  EXPECT_EQ(cpu_probes().isa, cpu::isas().front().name);
}

TEST(CpuProbes, EveryRoundUpdatesEveryCountedLane) {
  const CpuProbes probes = cpu_probes();
  const double lanes = cpu::isas().front().lanes;
  const double chains = probes.flops_per_round / 2 / lanes;
  // Chain i starts at i, and a factor of 1 doubles it.
  EXPECT_EQ(probes.multiply_add(10, 1), 1024 * lanes * chains * (chains - 1) / 2);
}

TEST(CpuProbes, TheSumReadsEveryElementOnce) {
  std::vector<float> data(3 * kProbeUnit);
  for (float& element : data) {
    element = 1;
    ASSERT_EQ(cpu_probes().sum(data), 1) << &element - data.data();
    element = 0;
  }
}

}  // namespace
}  // namespace flopgate::bench
